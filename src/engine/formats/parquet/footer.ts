import type { FileMetaData } from 'hyparquet'
import { parquetMetadata } from 'hyparquet/src/metadata.js'
import { asDamage } from '../../bytes/faults.ts'
import type { SeekableFile } from '../../bytes/seekable.ts'

/** The footer's length and the magic that follow it. */
const TAIL_BYTES = 8

export function footerBytes(file: SeekableFile): Buffer {
  const tail = file.read(file.size - TAIL_BYTES, TAIL_BYTES)
  if (tail.toString('latin1', 4) !== 'PAR1')
    throw asDamage(new Error('it is cut short'), file.name, 'at its end')
  const length = tail.readUInt32LE() + TAIL_BYTES
  return file.read(file.size - length, length)
}

export function readFooter(file: SeekableFile): FileMetaData {
  try {
    return parquetMetadata(footerBytes(file).buffer as ArrayBuffer, { geoparquet: false })
  } catch (error) {
    throw asDamage(error, file.name, 'in its footer')
  }
}

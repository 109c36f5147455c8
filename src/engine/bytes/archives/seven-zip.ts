import { parse } from 'node:path'
import { crc32 } from 'node:zlib'
import { SluiceError } from '../../../contract/errors.ts'
import type { Unpackers } from '../unpackers.ts'
import { bzip2 } from '../bzip2/codec.ts'
import { type Codec, decoded } from '../codecs/codec.ts'
import { lzma, lzma2 } from '../codecs/lzma.ts'
import { deflate } from '../codecs/zlib.ts'
import { CUT_SHORT, asDamage, atByte, damaged, unsupported } from '../faults.ts'
import { openFile } from '../file.ts'
import { chunksOf, closingOnFailure, hasSignature, take } from '../reading.ts'
import type { OpenSource } from '../stream.ts'
import { type Archive, memberOf } from './archive.ts'
import { Fields } from './seven-zip-fields.ts'
import {
  type Content,
  type Folder,
  SIGNATURE_HEADER_BYTES,
  type SevenZipFile,
  TAG,
  readFiles,
  readStreams,
} from './seven-zip-index.ts'

/** Enough for a million files. */
const MAX_INDEX_BYTES = 256 << 20
const INDEX_CHUNK_BYTES = 1 << 16

// The methods' numbers are from Methods.txt, which comes with 7-Zip.
const AES = '06f10701'
const CODECS: Record<string, (properties: Buffer, folder: Folder) => Codec | undefined> = {
  '00': () => undefined,
  '21': (properties, { size, packed }) => lzma2(properties, size, packed.size),
  '030101': (properties, { size }) => lzma(properties, size),
  '040108': () => deflate,
  '040202': () => bzip2,
}
const OTHER_METHODS: Record<string, string> = {
  '03': 'Delta',
  '0a': 'ARM64',
  '03030103': 'BCJ',
  '0303011b': 'BCJ2',
  '030401': 'PPMd',
  '040109': 'Deflate64',
  '04f71101': 'Zstandard',
}

function codecOf(folder: Folder, label: string): Codec | undefined {
  const methods = folder.coders.map(({ method }) => method)
  if (methods.includes(AES)) throw unsupported(label, 'encryption')
  const unknown = methods.find((method) => !CODECS[method])
  if (unknown !== undefined) throw unsupported(label, `the 7z method ${OTHER_METHODS[unknown] ?? unknown}`)
  if (methods.length > 1) throw unsupported(label, 'several 7z methods in a row')
  return CODECS[methods[0]](folder.coders[0].properties, folder)
}

async function openContent(
  path: string,
  content: Content | undefined,
  label: string,
  pool: Unpackers,
): Promise<OpenSource> {
  const { folder, offset = 0, size = 0, crc } = content ?? {}
  const codec = folder && codecOf(folder, label)
  const packed = await openFile(path, folder?.packed ?? { start: 0, size: 0 })
  const stream = codec ? decoded(packed, codec, label, pool) : packed
  await closingOnFailure(stream, () => stream.skip(offset))
  return memberOf(stream, { label, compression: ['7z', ...stream.compression], size, crc })
}

/** Memory grows with what is really there, not with what a length field claims. */
async function readIndex(path: string, content: Content, pool: Unpackers): Promise<Fields> {
  if (content.size > MAX_INDEX_BYTES) {
    throw new SluiceError(
      'limit',
      `The 7z index of ${path} is over the limit of ${MAX_INDEX_BYTES >> 20} MB.`,
    )
  }
  const stream = await openContent(path, content, `The 7z index of ${path}`, pool)
  try {
    return new Fields(Buffer.concat(await Array.fromAsync(chunksOf(stream, INDEX_CHUNK_BYTES))))
  } finally {
    await stream.close()
  }
}

/** The start of the file says where the index lies. */
function locateIndex(start: Buffer, path: string): Content {
  if (start.length < SIGNATURE_HEADER_BYTES) throw damaged(path, atByte(start.length), CUT_SHORT)
  if (crc32(start.subarray(12)) !== start.readUInt32LE(8))
    throw damaged(path, atByte(8), 'its header fails its checksum')
  const size = Number(start.readBigUInt64LE(20))
  const packed = { start: SIGNATURE_HEADER_BYTES + Number(start.readBigUInt64LE(12)), size }
  const coders = [{ method: '00', properties: Buffer.alloc(0) }]
  return { folder: { coders, packed, size }, offset: 0, size, crc: start.readUInt32LE(28) }
}

async function listFiles(path: string, start: Buffer, pool: Unpackers): Promise<SevenZipFile[]> {
  const location = locateIndex(start, path)
  if (location.size === 0) return []
  try {
    const index = await readIndex(path, location, pool)
    if (!index.has(TAG.encodedHeader)) return readFiles(index)
    const [encoded] = readStreams(index)
    if (!encoded) throw new Error('it is empty')
    return readFiles(await readIndex(path, encoded, pool))
  } catch (error) {
    throw asDamage(error, path, 'in the 7z index at its end')
  }
}

export const sevenZip: Archive = {
  name: '7z',
  seeks: true,
  recognise: (head) => hasSignature(head, '7z\xbc\xaf\x27\x1c'),
  async *entries(path, pool, stream) {
    for (const { name, content } of await listFiles(path, await take(stream, SIGNATURE_HEADER_BYTES), pool)) {
      yield {
        // What 7-Zip packs from a pipe has no name.
        name: name || parse(path).name,
        bytes: content?.size ?? 0,
        open: (label) => openContent(path, content, label, pool),
      }
    }
  },
}

import type { Layout } from '../../contract/dataset.ts'

export type TypedSourceFormat = 'parquet' | 'avro' | 'orc' | 'sequencefile' | 'arrow'

export const SIGNATURE_BYTES = 32

/** Text may start with the same letters, but goes on in printable ones. */
function isBinary(bytes: Buffer): boolean {
  return bytes.some((byte) => byte < 0x09 || (byte > 0x0d && byte < 0x20))
}

/** The format of a file that declares its types, by its first bytes. */
export function typedFormatOf(start: Buffer): TypedSourceFormat | undefined {
  const text = start.toString('latin1', 0, SIGNATURE_BYTES)
  if (text.startsWith('PAR1')) return isBinary(start.subarray(4, 12)) ? 'parquet' : undefined
  if (text.startsWith('Obj\x01')) return 'avro'
  if (text.startsWith('ORC')) return isBinary(start.subarray(3, SIGNATURE_BYTES)) ? 'orc' : undefined
  if (text.startsWith('SEQ') && start[3] <= 6) return 'sequencefile'
  if (text.startsWith('ARROW1\0') || text.startsWith('\xff\xff\xff\xff')) return 'arrow'
  // An old Arrow stream starts with its first message's length, and then that message's offset to its root.
  const isOldStream =
    start.length >= 12 &&
    start.readUInt32LE(0) % 8 === 4 &&
    start[3] === 0 &&
    [12, 16, 20].includes(start.readUInt32LE(4))
  return isOldStream ? 'arrow' : undefined
}

/** Whether a source is scanned as text. Asking `TEXT_FORMATS` would load every scanner. */
export function isTextSource(format: Layout['format']): boolean {
  return format === 'delimited' || format === 'xml' || format === 'json'
}

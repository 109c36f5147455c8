import { constants, crc32, deflateRawSync } from 'node:zlib'

// A zip whose members are deflated in pieces, on several threads. Field layouts are from PKWARE's APPNOTE, section 4.

/** Of some or all of a member. */
export interface Extent {
  crc: number
  size: number
  packedSize: number
}

export interface ZipMember extends Extent {
  name: string
  /** Of its local header. */
  offset: number
}

export const NO_EXTENT: Extent = { crc: 0, size: 0, packedSize: 0 }
/** Where a local header says which version of the format it needs. */
export const VERSION_PLACE = 4

const [PLAIN_VERSION, ZIP64_VERSION] = [20, 45]
const SIZES_FOLLOW = 8
const DEFLATE = 8
/** 1980-01-01, so that the same table gives the same bytes. */
const DOS_DATE = 0x21
const MAX_32 = 0xffffffff
const POLYNOMIAL = 0xedb88320
/** Higher levels take twice as long on a sheet, for a tenth of its size. */
const LEVEL = 2

function record(...fields: [bytes: 2 | 4 | 8, value: number][]): Buffer {
  return Buffer.concat(
    fields.map(([bytes, value]) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer, 0, bytes)),
  )
}

/** The product of two of the CRC's polynomials, whose constant term is the top bit. */
function product(first: number, second: number): number {
  let sum = 0
  for (let bit = 31, term = second; bit >= 0; bit--) {
    if ((first >>> bit) & 1) sum ^= term
    term = term & 1 ? (term >>> 1) ^ POLYNOMIAL : term >>> 1
  }
  return sum >>> 0
}

/** Each later byte multiplies the earlier bytes' CRC by x to the 8th. */
export function joinExtents(first: Extent, second: Extent): Extent {
  let { crc } = first
  for (let left = second.size, power = 1 << 23; left > 0; left = Math.floor(left / 2)) {
    if (left % 2 === 1) crc = product(crc, power)
    power = product(power, power)
  }
  return {
    crc: (crc ^ second.crc) >>> 0,
    size: first.size + second.size,
    packedSize: first.packedSize + second.packedSize,
  }
}

/** It ends on a byte boundary and has no last block, so another piece can follow it. */
export function deflatePiece(plain: Buffer): { bytes: Buffer; extent: Extent } {
  // Output that fits one chunk would keep all of that chunk in memory.
  const options = { level: LEVEL, finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 1 << 15 }
  const bytes = deflateRawSync(plain, options)
  return { bytes, extent: { crc: crc32(plain), size: plain.length, packedSize: bytes.length } }
}

/** Empty last blocks. Their lengths differ as those of the two kinds of data descriptor do, so every end is as long. */
const [SHORT_CLOSE, LONG_CLOSE] = ['0300', '000000ffff010000ffff'].map((hex) => Buffer.from(hex, 'hex'))

export const isHuge = ({ size, packedSize }: Extent): boolean =>
  Math.max(size, packedSize + LONG_CLOSE.length) >= MAX_32
const closeOf = (extent: Extent): Buffer => (isHuge(extent) ? SHORT_CLOSE : LONG_CLOSE)

export const versionField = (isZip64: boolean): Buffer => record([2, isZip64 ? ZIP64_VERSION : PLAIN_VERSION])
const methodFields = (): Buffer => record([2, SIZES_FOLLOW], [2, DEFLATE], [2, 0], [2, DOS_DATE])

/** `name` is ASCII. */
export function memberStart(name: string): Buffer {
  return Buffer.concat([
    record([4, 0x04034b50]),
    versionField(false),
    methodFields(),
    record([4, 0], [8, 0], [2, name.length], [2, 0]),
    Buffer.from(name),
  ])
}

/** `extent` is that of the member's pieces. */
export function memberEnd(extent: Extent): Buffer {
  const close = closeOf(extent)
  const width = isHuge(extent) ? 8 : 4
  return Buffer.concat([
    close,
    record([4, 0x08074b50], [4, extent.crc], [width, extent.packedSize + close.length], [width, extent.size]),
  ])
}

/** Small members in a row, the first of them at `offset`. */
export function wholeMembers(texts: Record<string, string>, offset: number): [Buffer, ZipMember[]] {
  const parts: Buffer[] = []
  const members = Object.entries(texts).map(([name, text]) => {
    const { bytes, extent } = deflatePiece(Buffer.from(text))
    const member = { name, offset, ...extent }
    parts.push(Buffer.concat([memberStart(name), bytes, memberEnd(extent)]))
    offset += parts.at(-1)!.length
    return member
  })
  return [Buffer.concat(parts), members]
}

function indexEntry(member: ZipMember): Buffer {
  const { name, crc, size, offset } = member
  const packedSize = member.packedSize + closeOf(member).length
  const long = [size, packedSize, offset].filter((value) => value >= MAX_32)
  const extra =
    long.length > 0
      ? record([2, 1], [2, 8 * long.length], ...long.map((value): [8, number] => [8, value]))
      : Buffer.alloc(0)
  return Buffer.concat([
    record([4, 0x02014b50], [2, ZIP64_VERSION]),
    versionField(long.length > 0),
    methodFields(),
    record([4, crc], [4, Math.min(packedSize, MAX_32)], [4, Math.min(size, MAX_32)]),
    record([2, name.length], [2, extra.length], [2, 0], [8, 0], [4, Math.min(offset, MAX_32)]),
    Buffer.from(name),
    extra,
  ])
}

/** What ends the zip, from `offset` on. */
export function zipIndex(members: ZipMember[], offset: number): Buffer {
  const entries = Buffer.concat(members.map(indexEntry))
  const [count, size] = [members.length, entries.length]
  const zip64 = [
    record([4, 0x06064b50], [8, 44], [2, ZIP64_VERSION], [2, ZIP64_VERSION], [8, 0]),
    record([8, count], [8, count], [8, size], [8, offset]),
    record([4, 0x07064b50], [4, 0], [8, offset + size], [4, 1]),
  ]
  return Buffer.concat([
    entries,
    ...(offset >= MAX_32 ? zip64 : []),
    record([4, 0x06054b50], [4, 0], [2, count], [2, count], [4, size], [4, Math.min(offset, MAX_32)], [2, 0]),
  ])
}

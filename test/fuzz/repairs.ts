// Each of these mutates a part of a file, and mends the lengths and checksums around it, so that the reader gets to it.
import { crc32, deflateRawSync, inflateRawSync } from 'node:zlib'
import { Cursor } from '../../src/engine/formats/avro/cursor.ts'
import { FOOTER, POSTSCRIPT, STRIPE_FOOTER } from '../../src/engine/formats/orc/messages.ts'
import { decode, encode } from '../../src/engine/formats/orc/protobuf.ts'
import { wholeMembers, zipIndex } from '../../src/engine/formats/xlsx/zip-records.ts'
import { mutated, mutateNumber, varint } from './mutate.ts'

const sized = (bytes) => Buffer.concat([varint(2 * bytes.length), bytes])

export function sevenZipIndex(file, random) {
  const start = 32 + Number(file.readBigUInt64LE(12))
  const index = mutated(file.subarray(start), random)
  const mended = Buffer.concat([file.subarray(0, start), index])
  mended.writeBigUInt64LE(BigInt(index.length), 20)
  mended.writeUInt32LE(crc32(index), 28)
  mended.writeUInt32LE(crc32(mended.subarray(12, 32)), 8)
  return mended
}

export function tarHeader(file, random) {
  const header = Buffer.concat([mutated(file.subarray(0, 160), random, true)], 160)
  const mended = Buffer.concat([header, file.subarray(160)]).fill(' ', 148, 156)
  const sum = mended.subarray(0, 512).reduce((sum, byte) => sum + byte, 0)
  mended.write(`${sum.toString(8).padStart(6, '0')}\0`, 148)
  return mended
}

export function parquetFooter(file, random) {
  const start = file.length - 8 - file.readUInt32LE(file.length - 8)
  const footer = mutated(file.subarray(start, -8), random)
  const mended = Buffer.concat([file.subarray(0, start), footer, file.subarray(-8)])
  mended.writeUInt32LE(footer.length, mended.length - 8)
  return mended
}

/** For a file with no codec. The footer of its last stripe is written again too. */
export function orcMetadata(file, random) {
  const end = file.length - 1 - file.at(-1)
  const postscript = decode(POSTSCRIPT, file.subarray(end, -1))
  const footer = decode(FOOTER, file.subarray(end - postscript.footerLength, end))
  const last = footer.stripes.at(-1)
  const start = last.offset + last.indexLength + last.dataLength
  const streams = decode(STRIPE_FOOTER, file.subarray(start, start + last.footerLength))
  mutateNumber(random.pick([streams, streams.encodings, footer, footer.types, footer.stripes]), random)
  const stripeFooter = encode(STRIPE_FOOTER, streams)
  last.footerLength = stripeFooter.length
  footer.rowCount = footer.stripes.reduce((sum, { rowCount }) => sum + rowCount, 0)
  const stored = encode(FOOTER, footer)
  const tail = encode(POSTSCRIPT, { ...postscript, footerLength: stored.length, metadataLength: 0 })
  return Buffer.concat([file.subarray(0, start), stripeFooter, stored, tail, Buffer.of(tail.length)])
}

export function avroSchema(file, random) {
  const input = new Cursor(file)
  const start = (input.at = file.indexOf('avro.schema') + 'avro.schema'.length)
  const schema = mutated(input.take(input.long()), random, true)
  return Buffer.concat([file.subarray(0, start), sized(schema), file.subarray(input.at)])
}

/** The first block of a deflated file. */
export function avroBlock(file, random) {
  const input = new Cursor(file)
  input.at = file.indexOf(file.subarray(-16)) + 16
  input.long()
  const start = input.at
  const block = deflateRawSync(mutated(inflateRawSync(input.take(input.long())), random))
  return Buffer.concat([file.subarray(0, start), sized(block), file.subarray(input.at)])
}

export function workbookPart(file, random) {
  const parts = {}
  for (let at = 0; at >= 0; at = file.indexOf('PK\x03\x04', at + 1)) {
    const nameEnd = at + 30 + file.readUInt16LE(at + 26)
    const name = file.toString('utf8', at + 30, nameEnd)
    const start = nameEnd + file.readUInt16LE(at + 28)
    parts[name] = inflateRawSync(file.subarray(start))
  }
  const read = Object.keys(parts).filter((name) => !/theme|docProps|Content_Types/.test(name))
  const name = random.chance(0.5) ? 'xl/worksheets/sheet1.xml' : random.pick(read)
  parts[name] = mutated(parts[name], random, true)
  const [bytes, members] = wholeMembers(parts, 0)
  return Buffer.concat([bytes, zipIndex(members, bytes.length)])
}

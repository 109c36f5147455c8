import { SluiceError } from '../../../contract/errors.ts'
import { asDamage, atByte, damaged } from '../../bytes/faults.ts'
import type { SeekableFile } from '../../bytes/seekable.ts'
import { Input, type Packing } from './input.ts'
import { CALENDAR, CODECS, FOOTER, type Footer, MAGIC, POSTSCRIPT, type StripePlace } from './messages.ts'
import { decode, type Message } from './protobuf.ts'
import { type Column, columnTree, tableColumns } from './schema.ts'

const DEFAULT_CHUNK_BYTES = 1 << 18
const MAX_CHUNK_BYTES = 1 << 26
/** The preview of version 2, which differs in its short decimals. */
const PREVIEW_VERSION = '1.9999'
const VERSIONS = ['0.11', '0.12', PREVIEW_VERSION]

/** What decoding needs to know of the file as a whole. */
export interface FileTraits extends Packing {
  hasDecimalRuns: boolean
  isFromJava: boolean
  /** Days before 15 October 1582 count by the Julian calendar. */
  isJulian: boolean
}

export interface Stripe extends StripePlace {
  /** From 1. */
  number: number
}

export interface Tail {
  traits: FileTraits
  version: string
  writerVersion: number
  footer: Footer
  root: Column
  stripes: Stripe[]
  /** The stripes' statistics. */
  metadata: { start: number; length: number }
}

export function unreadable(file: SeekableFile, feature: string): SluiceError {
  return new SluiceError('unsupported', `${file.name} uses ${feature}, which Sluice does not read.`, {
    advice: 'Ask for the data as ORC 0.12 or as Parquet.',
  })
}

export const stripeBytes = ({ indexLength, dataLength, footerLength }: StripePlace): number =>
  indexLength + dataLength + footerLength

function readPostscript(file: SeekableFile): Message<typeof POSTSCRIPT> & { start: number } {
  const [length] = file.read(file.size - 1, 1)
  const start = file.size - 1 - length
  try {
    const postscript = decode(POSTSCRIPT, file.read(start, length))
    // The first files had the mark only at their start.
    const magic = postscript.magic ?? file.read(0, MAGIC.length).toString()
    if (magic === MAGIC && postscript.footerLength) return { ...postscript, start }
  } catch {
    // Whatever is wrong with these bytes, they are not the end of an ORC file.
  }
  throw damaged(file.name, atByte(file.size), 'it does not end as an ORC file does, and may be cut short')
}

function stripesOf(footer: Footer, end: number): Stripe[] {
  let next = 0
  const stripes = footer.stripes.map((stored, index) => {
    const stripe = { offset: 0, indexLength: 0, dataLength: 0, footerLength: 0, rowCount: 0, ...stored }
    if (stripe.offset < next || (next = stripe.offset + stripeBytes(stripe)) > end)
      throw new Error(`stripe ${index + 1} is out of place`)
    return { ...stripe, number: index + 1 }
  })
  const rowCount = stripes.reduce((sum, stripe) => sum + stripe.rowCount, 0)
  if (rowCount !== (footer.rowCount ?? rowCount)) throw new Error('its stripes do not add up to its rows')
  return stripes
}

export function readTail(file: SeekableFile): Tail {
  const postscript = readPostscript(file)
  const { footerLength = 0, metadataLength = 0, writerVersion = 0 } = postscript
  const version = postscript.version.join('.') || VERSIONS[0]
  if (!VERSIONS.includes(version)) throw unreadable(file, `version ${version} of ORC`)
  const codec = CODECS[postscript.codec ?? 0]
  if (!codec) throw unreadable(file, `compression number ${postscript.codec}`)
  const packing = { codec, chunkBytes: postscript.chunkBytes || DEFAULT_CHUNK_BYTES }
  const start = postscript.start - footerLength
  try {
    if (start < metadataLength) throw new Error('it is longer than the file')
    if (codec !== 'none' && packing.chunkBytes > MAX_CHUNK_BYTES) throw new Error('its chunks are too large')
    const footer = decode(FOOTER, new Input(file, packing, start, footerLength).whole())
    const isFromJava = !footer.writer
    const root = columnTree(footer, file.name)
    if (tableColumns(root).length === 0 && footer.rowCount) throw unreadable(file, 'rows without columns')
    return {
      traits: {
        ...packing,
        hasDecimalRuns: version === PREVIEW_VERSION,
        isFromJava,
        isJulian: footer.calendar ? footer.calendar === CALENDAR.hybrid : isFromJava,
      },
      version,
      writerVersion,
      footer,
      root,
      stripes: stripesOf(footer, start),
      metadata: { start: start - metadataLength, length: metadataLength },
    }
  } catch (error) {
    throw asDamage(error, file.name, `in its footer, ${atByte(Math.max(0, start))}`)
  }
}

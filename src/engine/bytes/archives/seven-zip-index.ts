// The layout is that of 7zFormat.txt, which comes with 7-Zip.
import type { Range } from '../file.ts'
import { isLinkMode } from './archive.ts'
import type { Fields } from './seven-zip-fields.ts'

export const SIGNATURE_HEADER_BYTES = 32

export const TAG = {
  end: 0,
  header: 1,
  archiveProperties: 2,
  mainStreams: 4,
  files: 5,
  packInfo: 6,
  unpackInfo: 7,
  subStreams: 8,
  size: 9,
  crc: 10,
  folder: 11,
  unpackSizes: 12,
  streamCounts: 13,
  emptyStream: 14,
  emptyFile: 15,
  anti: 16,
  names: 17,
  attributes: 21,
  encodedHeader: 23,
} as const

const WINDOWS_FOLDER = 0x10
const HAS_UNIX_MODE = 0x8000

export interface Coder {
  /** In hexadecimal. */
  method: string
  properties: Buffer
}

/** 7z's word for a run of files that are compressed as one. */
export interface Folder {
  coders: Coder[]
  packed: Range
  size: number
  crc?: number
}

/** The bytes of one file, or of an encoded index. */
export interface Content {
  folder: Folder
  offset: number
  size: number
  crc?: number
}

export interface SevenZipFile {
  name: string
  /** An empty file has none. */
  content?: Content
}

interface Wiring {
  coders: Coder[]
  packedStreams: number
  outputs: number
  /** The one output that feeds no other coder. */
  result: number
}

function readWiring(fields: Fields): Wiring {
  let [inputs, outputs] = [0, 0]
  const coders = fields.list(fields.count(), () => {
    const flags = fields.byte()
    const method = fields.bytes(flags & 15).toString('hex')
    inputs += flags & 0x10 ? fields.count() : 1
    outputs += flags & 0x10 ? fields.count() : 1
    return { method, properties: fields.bytes(flags & 0x20 ? fields.number() : 0) }
  })
  const bound = new Set(fields.list(outputs - 1, () => fields.list(2, () => fields.number())[1]))
  const packedStreams = inputs - (outputs - 1)
  if (outputs < 1 || packedStreams < 1) throw new Error('a folder has no data')
  if (packedStreams > 1) fields.list(packedStreams, () => fields.number())
  let result = 0
  while (bound.has(result)) result++
  return { coders, packedStreams, outputs, result }
}

function readPackInfo(fields: Fields): Range[] {
  let end = SIGNATURE_HEADER_BYTES + fields.number()
  const count = fields.count()
  fields.expect(TAG.size)
  const ranges = fields.list(count, () => {
    const range = { start: end, size: fields.number() }
    end += range.size
    return range
  })
  if (fields.has(TAG.crc)) fields.optionalWords(count)
  fields.expect(TAG.end)
  return ranges
}

function readFolders(fields: Fields, ranges: Range[]): Folder[] {
  fields.expect(TAG.folder)
  const count = fields.count()
  // Says that the folders are here, not in a stream of their own, which 7-Zip never writes.
  fields.expect(0)
  const wirings = fields.list(count, () => readWiring(fields))
  fields.expect(TAG.unpackSizes)
  const sizes = wirings.map(({ outputs, result }) => fields.list(outputs, () => fields.number())[result])
  const crcs = fields.has(TAG.crc) ? fields.optionalWords(count) : []
  fields.expect(TAG.end)
  let nextRange = 0
  return wirings.map(({ coders, packedStreams }, index) => {
    const packed = ranges[nextRange]
    nextRange += packedStreams
    if (!packed) throw new Error('a folder has no data')
    return { coders, packed, size: sizes[index], crc: crcs[index] }
  })
}

function readContents(fields: Fields, folders: Folder[]): Content[] {
  const counted = fields.has(TAG.streamCounts)
  const counts = folders.map(() => (counted ? fields.count() : 1))
  if (!fields.has(TAG.size) && counts.some((count) => count > 1)) throw new Error('the sizes are missing')
  const contents = folders.flatMap((folder, index) => {
    const count = counts[index]
    let offset = 0
    return fields.list(count, (place): Content => {
      const size = place < count - 1 ? fields.number() : folder.size - offset
      if (size < 0) throw new Error('the sizes do not add up')
      offset += size
      return { folder, offset: offset - size, size, crc: count === 1 ? folder.crc : undefined }
    })
  })
  if (fields.has(TAG.crc)) {
    const unchecked = contents.filter(({ crc }) => crc === undefined)
    fields.optionalWords(unchecked.length).forEach((crc, index) => (unchecked[index].crc = crc))
  }
  fields.expect(TAG.end)
  return contents
}

export function readStreams(fields: Fields): Content[] {
  const ranges = fields.has(TAG.packInfo) ? readPackInfo(fields) : []
  const folders = fields.has(TAG.unpackInfo) ? readFolders(fields, ranges) : []
  const contents = fields.has(TAG.subStreams)
    ? readContents(fields, folders)
    : folders.map((folder) => ({ folder, offset: 0, size: folder.size, crc: folder.crc }))
  fields.expect(TAG.end)
  return contents
}

/** The regular files, from an index that is not encoded. */
export function readFiles(fields: Fields): SevenZipFile[] {
  fields.expect(TAG.header)
  if (fields.has(TAG.archiveProperties)) fields.properties()
  const contents = fields.has(TAG.mainStreams) ? readStreams(fields) : []
  if (!fields.has(TAG.files)) {
    fields.expect(TAG.end)
    return []
  }
  const count = fields.number()
  const properties = fields.properties()
  const lacksContent = properties.get(TAG.emptyStream)?.bits(count) ?? []
  const lacking = lacksContent.filter(Boolean).length
  if (count - lacking !== contents.length) throw new Error('the files and their data do not match')
  const isEmptyFile = properties.get(TAG.emptyFile)?.bits(lacking) ?? []
  const isDeletion = properties.get(TAG.anti)?.bits(lacking) ?? []
  const names = properties.get(TAG.names)?.rest().toString('utf16le', 1).split('\0') ?? []
  const attributes = properties.get(TAG.attributes)?.optionalWords(count, 1) ?? []

  const files: SevenZipFile[] = []
  for (let index = 0, empties = 0; index < count; index++) {
    const content = lacksContent[index] ? undefined : contents[index - empties]
    const isFile = content !== undefined || (isEmptyFile[empties] && !isDeletion[empties])
    if (!content) empties++
    const flags = attributes[index] ?? 0
    if (!isFile || flags & WINDOWS_FOLDER || (flags & HAS_UNIX_MODE && isLinkMode(flags >>> 16))) continue
    files.push({ name: (names[index] ?? '').replaceAll('\\', '/'), content })
  }
  return files
}

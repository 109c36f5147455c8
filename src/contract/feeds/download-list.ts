import { formatCount } from '../count-words.ts'
import { SluiceError, toFailure } from '../errors.ts'
import { DOWNLOAD_LIMITS } from './download.ts'
import { failureOf, safeName, webUrl, withoutCollisions } from './download-names.ts'

export interface ListedFile {
  url: URL
  /** In the folder, with `/` between folders. */
  name: string
}

const BRACES = /\{([^{}]*)\}/
const RANGE = /^(\d{1,15})\.\.(\d{1,15})$/
const NAME_ADVICE = 'Put a name after the URL, with a space between.'

function requireRoom(count: number, room: number): void {
  if (count <= room) return
  const message = `The list is over the limit of ${formatCount(DOWNLOAD_LIMITS.files)} files.`
  throw new SluiceError('limit', message, { advice: 'Narrow the ranges, or split it into several feeds.' })
}

/** As in a shell, an end with a leading zero pads every number. */
function valuesOf(inner: string, room: number): string[] {
  if (inner.includes(',') && !inner.includes('..')) return inner.split(',')
  const ends = RANGE.exec(inner)?.slice(1)
  if (!ends)
    throw new SluiceError(
      'usage',
      `{${inner}} is neither a range such as {01..12} nor a choice such as {a,b}.`,
    )
  const [first, last] = ends.map(Number)
  const length = Math.abs(last - first) + 1
  requireRoom(length, room)
  const width = ends.some((end) => /^0\d/.test(end)) ? Math.max(...ends.map((end) => end.length)) : 0
  return Array.from({ length }, (_, index) =>
    String(first + index * Math.sign(last - first)).padStart(width, '0'),
  )
}

function expanded(pattern: string, room: number): string[] {
  return pattern.split(BRACES).reduce(
    (starts, piece, index) => {
      const isPlain = index % 2 === 0
      if (isPlain && /[{}]/.test(piece))
        throw new SluiceError('usage', 'A brace has no partner.', {
          advice: 'Write a plain one as %7B or %7D.',
        })
      const values = isPlain ? [piece] : valuesOf(piece, room)
      requireRoom(starts.length * values.length, room)
      return starts.flatMap((start) => values.map((value) => start + value))
    },
    [''],
  )
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part)
  } catch {
    return part
  }
}

/** Folders are kept from the first that varies, so that `{2019..2020}/data.csv` gives two files. */
function namesFrom(urls: URL[]): string[] {
  const paths = urls.map(({ pathname }) => pathname.split('/'))
  const varying = paths[0].findIndex((part, index) => paths.some((path) => path[index] !== part))
  return paths.map((path) => {
    if (!path.at(-1))
      throw new SluiceError('usage', "The URL ends in no file's name.", { advice: NAME_ADVICE })
    return safeName(path.slice(varying).map(decoded))
  })
}

function filesOf(line: string, room: number): ListedFile[] {
  const [pattern, namePattern, ...more] = line.split(/\s+/)
  if (more.length > 0 || namePattern?.includes('://'))
    throw new SluiceError('usage', 'A line holds one URL, and perhaps a name.', {
      advice: 'Write a space in a URL as %20.',
    })
  const urls = expanded(pattern, room).map((text) => webUrl(text))
  const names = namePattern
    ? expanded(namePattern, room).map((name) => safeName(name.split('/')))
    : namesFrom(urls)
  if (names.length !== urls.length)
    throw new SluiceError('usage', 'The name must hold the same ranges as its URL.')
  return urls.map((url, index) => ({ url, name: names[index] }))
}

/** The lines that count, by their numbers from 1. */
export function listedLines(lines: string[]): [number, string][] {
  return lines.flatMap((line, index) => (/^\s*(#|$)/.test(line) ? [] : [[index + 1, line.trim()]]))
}

/** Every file that a list stands for. No server is asked, so names are settled before anything is fetched. */
export function listedFiles(lines: string[]): ListedFile[] {
  const files: ListedFile[] = []
  for (const [number, line] of listedLines(lines)) {
    try {
      files.push(...filesOf(line, DOWNLOAD_LIMITS.files - files.length))
    } catch (error) {
      throw failureOf(`Line ${number}`, toFailure(error))
    }
  }
  return withoutCollisions(files, NAME_ADVICE)
}

import { SluiceError } from '../../../contract/errors.ts'
import type { ReadOptions } from '../../../contract/recipe.ts'
import { CR, LF, SPACE } from '../../text/search.ts'
import type { Head } from '../text-format.ts'
import { findTable } from './header.ts'
import { BACKSLASH, type Dialect } from './row.ts'
import { fieldsOf, mostCommon, sampleRows } from './sample.ts'

/** On a tie the earlier wins: commas turn up inside values far more often than the others do. */
const DELIMITERS = [...Buffer.from('\x01\t;|,')]
/** These are so common within values that they are only offered. */
const RARE_DELIMITERS = [...'^~: ']
const [COMMA, DOUBLE_QUOTE, SINGLE_QUOTE] = Buffer.from(',"\'')
const SAMPLE_ROWS = 200

export function findLineEnd(start: string): number {
  for (const [found] of start.matchAll(/(?<=^|[,;\t|])"[^"]*"|\r*\n|\r(?=[^\r])/g))
    if (found[0] !== '"') return found === '\r' ? CR : LF
  return LF
}

function byteOf(setting: string, character: string): number {
  if (/^\p{ASCII}$/u.test(character) && !/[\r\n]/.test(character)) return character.charCodeAt(0)
  throw new SluiceError('usage', `The ${setting} must be one ASCII character, not “${character}”.`)
}

/** How evenly the dialect splits the rows. 0 if the text looks like one column that only holds the delimiter. */
function evenness(head: Head, dialect: Dialect, from: number): number {
  if (!head.bytes.includes(dialect.delimiter)) return 0
  const rows = sampleRows(head, dialect, from, SAMPLE_ROWS)
  const width = mostCommon(rows.map(({ fieldCount }) => fieldCount).filter((count) => count > 1))
  if (width === 0) return 0
  const share = rows.filter(({ fieldCount, clean }) => clean && fieldCount === width).length / rows.length
  if (rows[0].fieldCount > 1) return share + (rows[0].fieldCount === width ? 0.25 : 0.01)
  const fromFirstFull = rows.slice(rows.findIndex(({ fieldCount }) => fieldCount === width))
  const even = fromFirstFull.filter(({ fieldCount }) => fieldCount === width).length / fromFirstFull.length
  const { header } = findTable(fromFirstFull.slice(0, 50).map((row) => fieldsOf(head, dialect, row)))
  const isTitledTable = width > 2 ? even > 0.6 : even > 0.9 && header === 'certain'
  return isTitledTable && fromFirstFull.length > 1 ? share : 0
}

/** Single quotes count only where they wrap whole fields, again and again, and double quotes never do. */
function findQuote(start: string): number {
  if (!start.includes("'")) return DOUBLE_QUOTE
  const wrapped = (quote: string): number =>
    start.match(new RegExp(`(?<=^|[,;\\t|])${quote}[^${quote}]*${quote}(?=$|[,;\\t|])`, 'gm'))?.length ?? 0
  const opening = start.match(/(?<=^|[,;\t|])'/gm)?.length ?? 0
  const singles = opening >= 4 ? wrapped("'") : 0
  return singles >= 4 && singles >= opening * 0.9 && wrapped('"') === 0 ? SINGLE_QUOTE : DOUBLE_QUOTE
}

/** Whether the rows put a space after every delimiter that is outside quotes, the header's too. */
function isSpaced(text: string, delimiter: number): boolean {
  const first = text.indexOf(String.fromCharCode(delimiter))
  if (first < 0 || (/[^ \r\n]/.test(text[first + 1] ?? '') && text.lastIndexOf('"', first) < 0)) return false
  const [, ...fields] = text.replace(/"[^"]*("|$)/g, '"').split(String.fromCharCode(delimiter))
  return (
    fields.length > 1 &&
    fields.some((field) => field[0] === ' ') &&
    fields.every((field) => /^([ "\r\n]|$)/.test(field))
  )
}

/** Columns that are lined up have runs of spaces between them. */
function bySpaces(head: Head, dialect: Dialect, from: number): Dialect {
  const [single, runs] = [false, true].map((spaced) => ({ ...dialect, delimiter: SPACE, spaced }))
  return evenness(head, runs, from) > evenness(head, single, from) ? runs : single
}

/** For text that is read as one column: the delimiters that would split nearly all rows as they do the first. */
export function otherDelimiters(head: Head, dialect: Dialect, from: number): string[] {
  return RARE_DELIMITERS.filter((character) => {
    const other =
      character === ' ' ? bySpaces(head, dialect, from) : { ...dialect, delimiter: character.charCodeAt(0) }
    return evenness(head, other, from) > 1.15
  })
}

/** Backslashes count only where they explain quotes that would otherwise be amiss. Undefined if none does. */
function findEscapes(head: Head, dialect: Dialect, from: number, escape?: string): boolean | undefined {
  if (escape && escape !== '\\')
    throw new SluiceError('usage', `The escape must be a backslash or nothing, not “${escape}”.`)
  if (escape !== undefined) return escape !== ''
  if (dialect.quote < 0 || !head.bytes.includes(Buffer.of(BACKSLASH, dialect.quote))) return undefined
  const [without, under] = [false, true].map(
    (escapes) =>
      sampleRows(head, { ...dialect, escapes }, from, Infinity).filter(({ clean }) => !clean).length,
  )
  return under * 2 < without || undefined
}

function findSeparators(
  head: Head,
  start: string,
  from: number,
  lineEnd: number,
  options: ReadOptions,
): Dialect {
  const quote =
    options.quote === undefined
      ? findQuote(start)
      : options.quote === ''
        ? -1
        : byteOf('quote', options.quote)
  const dialectOf = (delimiter: number): Dialect => {
    const dialect = { delimiter, quote, lineEnd, spaced: isSpaced(start.slice(from), delimiter) }
    return delimiter === SPACE ? bySpaces(head, dialect, from) : dialect
  }
  if (options.delimiter !== undefined) {
    if (options.delimiter.charCodeAt(0) === quote)
      throw new SluiceError('usage', 'The delimiter and the quote must differ.')
    return dialectOf(byteOf('delimiter', options.delimiter))
  }
  const dialects = DELIMITERS.map(dialectOf)
  const scores = dialects.map((dialect) => evenness(head, dialect, from))
  const best = Math.max(...scores)
  if (best > 0) return dialects[scores.indexOf(best)]
  // There is one column, so any delimiter that splits nothing will do. A comma is the usual one.
  const splitsNothing = (dialect: Dialect): boolean =>
    sampleRows(head, dialect, from, SAMPLE_ROWS).every(({ fieldCount }) => fieldCount <= 1)
  return dialects.toReversed().find(splitsNothing) ?? dialectOf(COMMA)
}

export function findDialect(
  head: Head,
  start: string,
  from: number,
  lineEnd: number,
  options: ReadOptions,
): Dialect {
  const dialect = findSeparators(head, start, from, lineEnd, options)
  return { ...dialect, escapes: findEscapes(head, dialect, from, options.escape) }
}

import type { Encoding } from 'hyparquet'
import type { ColumnType } from '../../../contract/columns.ts'
import { unfilled, unfilledBytes } from '../../columns/arena.ts'
import { Cells } from '../../columns/cells.ts'
import { everyPlace } from '../../columns/every-place.ts'
import type { Nesting } from '../../columns/nesting.ts'
import { inRuns } from '../../columns/runs.ts'
import type { Typed } from '../../columns/typed.ts'
import type { Values } from '../../columns/values.ts'
import { Sink } from '../../text/sink.ts'
import { bytesOf } from '../../vectors/vector.ts'
import { writeSmallSteps } from './delta.ts'
import { roomToPack, writeIndices } from './hybrid.ts'
import { writeFlatLevels, writeListLevels, writeNestedLevels, writeUniformLevels } from './levels.ts'
import { dataPage, dictionaryPage, type Page } from './pages.ts'
import { type Bounds, writeBooleans, writeNumbers } from './plain.ts'
import { leafOf } from './schema.ts'
import { textBounds, writePlainTexts, writeTexts } from './texts.ts'

/** One column of one row group. */
export interface ColumnChunk {
  dictionary?: Page
  data: Page
  levelCount: number
  nullCount: number
  bounds: Bounds
}

export interface ColumnData {
  type: ColumnType
  cells: Cells
  /** The sizes of the lists that hold the cells, outermost first. */
  lists: Int32Array[]
  /** Stands in for `lists`, for a leaf within a struct or a list. */
  nesting?: Nesting
  values: Values
  typed: Typed
}

const sink = new Sink()

function chunkOfLevels(count: number): ColumnChunk {
  return { data: dataPage(sink.written(), count, 'PLAIN'), levelCount: count, nullCount: count, bounds: {} }
}

/** It holds no value, so it serves for any type of that list depth. */
export function missingChunk(rowCount: number, listDepth: number): ColumnChunk {
  sink.length = 0
  writeUniformLevels(sink, rowCount, listDepth, false)
  return chunkOfLevels(rowCount)
}

/** For a leaf that is missing from every slot. */
export function absentChunk(nesting: Nesting): ColumnChunk {
  sink.length = 0
  writeNestedLevels(sink, nesting, 0)
  return chunkOfLevels(nesting.count)
}

/** Uses up the column's codes. The pages may be in the arena. */
export function encodeColumn(column: ColumnData): ColumnChunk {
  const { cells, type } = column
  const entries = presentEntries(column.typed.present, null, cells.entryCount)
  if (entries.length === 0 && column.nesting) return absentChunk(column.nesting)
  if (entries.length === 0 && column.lists.length === 0) return missingChunk(cells.count, 0)
  // Parquet has no dictionary of booleans.
  const shared = cells.codes && entries.length > 0 && type.kind !== 'boolean'
  return shared
    ? encodeShared(column, cells.codes!, entries)
    : encodeUnshared(column, cells.codes ? undefined : entries)
}

interface Listing {
  present: Uint8Array
  codes: Uint16Array | null
  entries: Int32Array
  found: number
}

function listPresent(listing: Listing, from: number, to: number): void {
  const { present, codes, entries } = listing
  let { found } = listing
  for (let cell = from; cell < to; cell++) {
    const entry = codes ? codes[cell] : cell
    entries[found] = entry
    found += present[entry]
  }
  listing.found = found
}

/** The entry of each present cell; without codes, each present entry. */
function presentEntries(present: Uint8Array, codes: Uint16Array | null, count: number): Int32Array {
  if (!codes && !bytesOf(present).includes(0)) return everyPlace(count)
  const listing = { present, codes, entries: unfilled(Int32Array, count), found: 0 }
  inRuns(count, listPresent, listing)
  return listing.entries.subarray(0, listing.found)
}

/** Starts a data page. `present` may be left out if every cell is, in a column that is no list. */
function startDataPage(
  { cells, lists, nesting }: ColumnData,
  presentCount: number,
  present?: Uint16Array,
): { levelCount: number; nullCount: number } {
  sink.length = 0
  let levelCount = cells.count
  if (nesting) {
    writeNestedLevels(sink, nesting, presentCount, present)
    levelCount = nesting.count
  } else if (lists.length > 0) {
    const isWritten = (cell: number): boolean => cells.lengths[cells.codes ? cells.codes[cell] : cell] > 0
    levelCount = writeListLevels(sink, lists, present!, isWritten)
  } else if (presentCount === cells.count) writeUniformLevels(sink, cells.count, 0, true)
  else writeFlatLevels(sink, present!, cells.count)
  return { levelCount, nullCount: levelCount - presentCount }
}

function writePlain({ type, values, typed }: ColumnData, entries: Int32Array): Bounds {
  const { numbers } = typed
  if (entries.length === 0) return {}
  if (numbers)
    return type.kind === 'boolean'
      ? writeBooleans(sink, numbers, entries)
      : writeNumbers(sink, leafOf(type), { ...typed, numbers }, entries)
  writePlainTexts(sink, values, entries)
  return textBounds(values, entries)
}

/** In the encoding that suits them. */
function writeValues(column: ColumnData, entries: Int32Array): { bounds: Bounds; encoding: Encoding } {
  const { type, values, typed } = column
  if (!typed.numbers && entries.length > 0) {
    const joined = values.cells.codes ? null : values.joined
    return { bounds: textBounds(values, entries), encoding: writeTexts(sink, values, entries, joined) }
  }
  const bounds =
    typed.numbers && leafOf(type).type === 'INT64' && writeSmallSteps(sink, typed.numbers, entries)
  return bounds
    ? { bounds, encoding: 'DELTA_BINARY_PACKED' }
    : { bounds: writePlain(column, entries), encoding: 'PLAIN' }
}

function cellsPresent({ cells: { codes, count }, typed: { present } }: ColumnData): Uint16Array {
  const marks = roomToPack(count)
  if (codes) for (let cell = 0; cell < count; cell++) marks[cell] = present[codes[cell]]
  else marks.set(present)
  return marks
}

function encodeUnshared(
  column: ColumnData,
  entries = presentEntries(column.typed.present, column.cells.codes, column.cells.count),
): ColumnChunk {
  const isFull = entries.length === column.cells.count && !column.nesting && column.lists.length === 0
  const counts = startDataPage(column, entries.length, isFull ? undefined : cellsPresent(column))
  const { bounds, encoding } = writeValues(column, entries)
  return { data: dataPage(sink.written(), counts.levelCount, encoding, unfilledBytes), ...counts, bounds }
}

interface Arrangement {
  entries: Int32Array
  /** The place of each of `entries`, unless that is its own number among them. */
  codes: Uint16Array | null
  /** Each entry's place in the dictionary, or -1. */
  places: Int32Array
  /** The entry at each place. */
  listed: Int32Array
}

function placeEntries({ entries, codes, places, listed }: Arrangement, from: number, to: number): void {
  for (let index = from; index < to; index++) {
    const place = codes ? codes[index] : index
    places[entries[index]] = place
    listed[place] = entries[index]
  }
}

function sharedTexts({ view, starts, lengths }: Values, entries: Int32Array): Cells {
  const texts = new Cells(view, entries.length, true)
  const bounds = unfilled(Int32Array, entries.length * 2)
  for (let index = 0; index < entries.length; index++) {
    bounds[index * 2] = starts[entries[index]]
    bounds[index * 2 + 1] = starts[entries[index]] + lengths[entries[index]]
  }
  texts.append(bounds, 0, 2, 0, entries.length)
  return texts
}

/** Spellings of one text, such as with and without quotes, share a place: Arrow readers expect no repeats. */
function arrangeDictionary({ values, typed }: ColumnData, entries: Int32Array): Arrangement {
  // Cells that needed no unescaping have one spelling each.
  const texts = !typed.numbers && values.joined ? sharedTexts(values, entries) : null
  const codes = texts?.codes ?? null
  const places = unfilled(Int32Array, values.count).fill(-1)
  const listed = unfilled(Int32Array, codes ? texts!.entryCount : entries.length)
  const arrangement = { entries, codes, places, listed }
  inRuns(entries.length, placeEntries, arrangement)
  return arrangement
}

/** Turns the codes into the places of the present cells, without a branch, and gives their number. */
function placeCells(codes: Uint16Array, count: number, places: Int32Array, present: Uint16Array): number {
  let found = 0
  for (let cell = 0; cell < count; cell++) {
    const place = places[codes[cell]]
    const isPresent = ~place >>> 31
    present[cell] = isPresent
    codes[found] = place
    found = (found + isPresent) | 0
  }
  return found
}

function encodeShared(column: ColumnData, codes: Uint16Array, entries: Int32Array): ColumnChunk {
  const { cells } = column
  const { places, listed } = arrangeDictionary(column, entries)
  sink.length = 0
  const bounds = writePlain(column, listed)
  const dictionary = dictionaryPage(sink.written(), listed.length, unfilledBytes)

  const codesArePlaces = listed.length === cells.entryCount && column.lists.length === 0
  const present = codesArePlaces ? undefined : roomToPack(cells.count)
  // List levels read the codes too, so those are placed in a copy.
  const indices = column.lists.length > 0 ? codes.slice() : codes
  const presentCount = present ? placeCells(indices, cells.count, places, present) : cells.count
  const counts = startDataPage(column, presentCount, present)
  writeIndices(sink, indices, presentCount, listed.length)
  const data = dataPage(sink.written(), counts.levelCount, 'RLE_DICTIONARY', unfilledBytes)
  return { dictionary, data, ...counts, bounds }
}

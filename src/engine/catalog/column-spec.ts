import type { CategoryProbe, CategorySettings } from '../../contract/catalog.ts'
import { isTemporal } from '../../contract/columns.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { ColumnOptions } from '../../contract/recipe.ts'
import { looseName } from '../../contract/text.ts'
import { distinctNames } from '../columns/names.ts'
import { counted } from '../text/words.ts'
import { parseColumnSpec, refusal, type SpecEntry } from './spec-syntax.ts'

const MAX_NAMES_SHOWN = 30

function placeOf(name: string, names: string[]): number {
  const same = names.findIndex((other) => other.toLowerCase() === name.toLowerCase())
  // A spec's names hold only letters, digits and `_`, so `Order_Date` stands for `Order Date`.
  const similar = names.filter((other) => looseName(other) === looseName(name))
  return same >= 0 || similar.length !== 1 ? same : names.indexOf(similar[0])
}

function placesByName(entries: SpecEntry[], names: string[]): number[] {
  const places = entries.map(({ name }, index) => (name ? placeOf(name, names) : index))
  const unknown = entries[places.indexOf(-1)]
  if (unknown) {
    const shown = names.slice(0, MAX_NAMES_SHOWN).join(', ') + (names.length > MAX_NAMES_SHOWN ? ', …' : '')
    throw refusal(unknown.word, 'names no column of these files', `They have ${shown}.`)
  }
  const unnamed = entries.find(({ name }) => !name)
  if (unnamed && places.some((place, index) => place !== index)) {
    const advice = 'Name it, as in X:price, or list the columns in their order.'
    throw refusal(unnamed.word, 'does not say which column it means', advice)
  }
  return places
}

function refuseSurplus(entries: SpecEntry[], places: number[], width: number): void {
  const surplus = entries.find((_, index) => places[index] >= width)
  if (surplus) throw refusal(surplus.word, `is one too many, as the files have ${counted(width, 'column')}`)
}

function refuseRepeats(entries: SpecEntry[], keys: (string | number)[]): void {
  const repeat = entries.find((_, index) => keys.indexOf(keys[index]) < index)
  if (repeat) throw refusal(repeat.word, 'names a column for the second time')
}

/** Columns past the spec's end keep their names. Options and the date column follow their columns. */
function renamed(
  entries: SpecEntry[],
  before: string[],
  settings: CategorySettings,
): [string[], CategorySettings] {
  const odd = entries.find(({ name }) => name.includes(':'))
  if (odd) throw refusal(odd.word, 'has a key after its name, which delimited text has no use for')
  refuseRepeats(
    entries,
    entries.map(({ name }, index) => name.toLowerCase() || index),
  )
  const given = new Set(entries.map(({ name }) => name.toLowerCase()))
  const names = distinctNames(
    before.map(
      (old, place) => entries[place]?.name || (given.has(old.toLowerCase()) ? `column_${place + 1}` : old),
    ),
  )
  const follow = (old: string): string => names[before.indexOf(old)] ?? old
  const columns = Object.entries(settings.read.columns ?? {}).map(([old, options]) => [follow(old), options])
  const read = { ...settings.read, headerRows: 0, names, columns: Object.fromEntries(columns) }
  return [
    names,
    { read, ...(settings.dateColumn !== undefined && { dateColumn: follow(settings.dateColumn) }) },
  ]
}

function optionsFor({ readAs }: SpecEntry, earlier: ColumnOptions, holdsDates: boolean): ColumnOptions {
  if (!readAs) return { ...earlier, leaveOut: true }
  const options = { ...earlier }
  delete options.leaveOut
  // A spec has no type for dates, so whatever it calls the date column is not meant to undo them.
  if (holdsDates || readAs === earlier.readAs) return options
  // These were chosen for another type.
  for (const key of ['misfits', 'dateFormat', 'timeZone'] as const) delete options[key]
  return { ...options, readAs }
}

/**
 * The settings that a column spec such as `S:eventDate I:userID f:price` leads to. It goes by name, except that it
 * gives names, in order, to files that have no header.
 */
export function applyColumnSpec(
  spec: string,
  probe: CategoryProbe,
  settings: CategorySettings,
): CategorySettings {
  const entries = parseColumnSpec(spec)
  const before = probe.columns.map(({ sourceName }) => sourceName)
  const givesNames =
    probe.layout.settings.headerRows === 0 && entries.some(({ name }) => name && placeOf(name, before) < 0)
  const places = givesNames ? [...entries.keys()] : placesByName(entries, before)
  refuseSurplus(entries, places, before.length)
  refuseRepeats(entries, places)
  const [names, { read, dateColumn }] = givesNames ? renamed(entries, before, settings) : [before, settings]

  const datePlace = before.findIndex((name) => name === probe.dateColumn)
  const hasDates = datePlace >= 0 && (probe.dateFormat !== null || isTemporal(probe.columns[datePlace].type))
  const columns = new Map(Object.entries(read.columns ?? {}))
  entries.forEach((entry, index) => {
    const name = names[places[index]]
    const options = optionsFor(entry, columns.get(name) ?? {}, hasDates && places[index] === datePlace)
    if (Object.keys(options).length > 0) columns.set(name, options)
    else columns.delete(name)
  })
  if (names.every((name) => columns.get(name)?.leaveOut))
    throw new SluiceError('usage', 'The column spec leaves out every column.')
  const keepsDateColumn = dateColumn !== undefined && !columns.get(dateColumn)?.leaveOut
  return { read: { ...read, columns: Object.fromEntries(columns) }, ...(keepsDateColumn && { dateColumn }) }
}

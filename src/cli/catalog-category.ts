import { isDeepStrictEqual } from 'node:util'
import { type Calendar, type CalendarSlot, type CategorySettings, IGNORED } from '../contract/catalog.ts'
import { typeLabel } from '../contract/columns.ts'
import { type DateRange, mergeReadOptions } from '../contract/recipe.ts'
import { Category, saveSettings } from '../engine/catalog/category.ts'
import { checkedSettings } from '../engine/catalog/settings.ts'
import { counted, formatCount } from '../engine/text/words.ts'
import { type JsonFlag, withRescannedStore, withStore } from './catalog.ts'
import { refuseMember } from './inputs.ts'
import { flagsFor, type ReadFlags, readOptionsOf } from './read-options.ts'
import { alignedLines, byteSize, print, printJson, printNotices, say } from './terminal.ts'

const MAX_LISTED_DATES = 10

function flagged(calendar: Calendar | null, flag: CalendarSlot['flags'][number]): string[] {
  return calendar?.slots.filter(({ flags }) => flags.includes(flag)).map(({ date }) => date) ?? []
}

function datesLine(category: string, what: string, dates: string[]): string[] {
  const more = dates.length > MAX_LISTED_DATES ? `, and ${dates.length - MAX_LISTED_DATES} more` : ''
  return dates.length > 0
    ? [`${category}: ${what} ${dates.slice(0, MAX_LISTED_DATES).join(', ')}${more}`]
    : []
}

export function summary(given: string, { json }: JsonFlag): Promise<void> {
  return withStore(given, async (catalog, { path: store, state, categories: all, lastScan }) => {
    const ignored = all.find(({ name }) => name === IGNORED)?.files ?? 0
    const categories = all
      .filter(({ name }) => name !== IGNORED)
      .map(({ name }) => {
        const category = new Category(catalog, { store, category: name })
        const calendar = category.calendar()
        return {
          ...category.summary(),
          rhythm: calendar?.rhythm ?? null,
          missingDates: flagged(calendar, 'gap'),
          duplicateDates: flagged(calendar, 'duplicate'),
          smallDates: flagged(calendar, 'small'),
          largeDates: flagged(calendar, 'large'),
          breaks: calendar?.breaks ?? [],
        }
      })
    if (json) return printJson({ store, state, scannedAt: new Date(lastScan!.at), ignored, categories })
    const lines = categories.map(({ name, files, bytes, first, last, rhythm, gaps }) => [
      name,
      formatCount(files),
      byteSize(bytes),
      ...(rhythm ? [first!, last!, rhythm, formatCount(gaps)] : []),
    ])
    const remarks = categories.flatMap(({ name, breaks, undated, first, dateDoubt, ...dates }) => [
      ...datesLine(name, 'no file for', dates.missingDates),
      ...breaks.map(({ after, before }) => `${name}: no file between ${after} and ${before}`),
      ...datesLine(name, 'duplicates for', dates.duplicateDates),
      ...datesLine(name, 'unusually small for', dates.smallDates),
      ...datesLine(name, 'unusually large for', dates.largeDates),
      ...(first && undated > 0 ? [`${name}: ${counted(undated, 'file')} without a date`] : []),
      ...(dateDoubt ? [`${name}: ${dateDoubt}`] : []),
    ])
    if (ignored > 0) remarks.push(`${IGNORED}: ${counted(ignored, 'file')}`)
    const headings = ['category', 'files', 'size', 'first', 'last', 'rhythm', 'gaps']
    print([
      ...alignedLines([headings, ...lines], [0, 3, 4, 5]),
      ...(remarks.length > 0 ? ['', ...remarks] : []),
    ])
    say(`As scanned on ${new Date(lastScan!.at).toLocaleString('sv')}.`)
  })
}

export function files(
  given: string,
  category: string | undefined,
  flags: DateRange & JsonFlag,
): Promise<void> {
  return withStore(given, async (catalog, { path: store }) => {
    if (category !== undefined) new Category(catalog, { store, category })
    const { files } = catalog.snapshot(store).page({ ...flags, store, category, offset: 0, limit: Infinity })
    if (flags.json) return printJson({ files })
    const lines = files.map(({ category, date, bytes, path }) => [category, date ?? '', String(bytes), path])
    print(alignedLines([['category', 'date', 'bytes', 'path'], ...lines], [0, 1, 3]))
  })
}

export function probe(given: string, category: string, flags: JsonFlag & { apply?: boolean }): Promise<void> {
  return withRescannedStore(given, async (catalog, { path: store }) => {
    const found = await new Category(catalog, { store, category }).probe()
    const { files, layout, dateColumn, dateFormat, timeZone, settings } = found
    const columns = found.columns.map(({ sourceName, type }) => ({ name: sourceName, type: typeLabel(type) }))
    printNotices(found.notices)
    if (flags.apply) saveSettings(catalog, { store, category }, () => settings)
    if (flags.json) return printJson({ files, layout, columns, dateColumn, dateFormat, timeZone, settings })
    const facts = Object.entries({
      files: files.join(', '),
      format: layout.format,
      compression: layout.compression.join(', ') || 'none',
      delimiter: layout.settings.delimiter && JSON.stringify(layout.settings.delimiter),
      'date column': dateColumn,
      'date format': dateFormat,
      'time zone': timeZone,
    }).filter((fact): fact is [string, string] => Boolean(fact[1]))
    const lines = columns.map(({ name, type }) => [name, type])
    print([...alignedLines(facts, [0, 1]), '', ...alignedLines([['column', 'type'], ...lines], [0, 1])])
    say(flags.apply ? `Saved as the settings of ${category}.` : 'Add --apply to save this as its settings.')
  })
}

interface SetFlags extends ReadFlags, JsonFlag {
  reset?: boolean
  dateColumn?: string
  spec?: string
}

/** A mistyped zone or encoding is refused now, rather than saved to fail every later read. */
async function tryOut(category: Category, settings: CategorySettings): Promise<void> {
  try {
    const { notices } = await category.probe(settings)
    printNotices(notices.filter(({ level }) => level === 'warning'))
  } catch (error) {
    // The settings are to blame only if the saved ones work. There may be no file to read just now.
    if (await category.probe().catch(() => null)) throw error
  }
}

export function set(given: string, name: string, flags: SetFlags): Promise<void> {
  refuseMember(flags)
  return withStore(given, async (catalog, { path: store }) => {
    const category = (): Category => new Category(catalog, { store, category: name })
    const saved = category().settings
    const base: CategorySettings = flags.reset ? { read: {} } : saved
    const withFlags = ({ read, dateColumn }: CategorySettings): CategorySettings => ({
      read: mergeReadOptions(read, readOptionsOf(flags)),
      dateColumn: flags.dateColumn ?? dateColumn,
    })
    // The spec is matched to the columns that the flags give, and the flags have the last word.
    const changed = withFlags(
      flags.spec ? await category().withColumnSpec(flags.spec, withFlags(base)) : base,
    )
    if (!isDeepStrictEqual(checkedSettings(changed), saved)) await tryOut(category(), changed)
    saveSettings(catalog, { store, category: name }, () => changed)
    const { settings } = category()
    if (flags.json) return printJson(settings)
    print([
      `options: ${flagsFor(settings.read) || 'none'}`,
      ...(settings.dateColumn ? [`date column: ${settings.dateColumn}`] : []),
    ])
  })
}

export function size(
  given: string,
  category: string,
  flags: DateRange & JsonFlag & { exact?: boolean },
): Promise<void> {
  return withRescannedStore(given, async (catalog, { path: store }) => {
    const own = new Category(catalog, { store, category })
    printNotices(own.rangeNotices(flags))
    const estimate = await own.estimate(flags, flags.exact ?? false)
    const { files, packedBytes, unpacked, neededBytes, freeBytes } = estimate
    if (flags.json) return printJson(estimate)
    const exactly = `${formatCount(unpacked.bytes)} bytes`
    print([
      `${counted(files, 'file')}, ${byteSize(packedBytes)} as they are`,
      `Unpacked: ${byteSize(unpacked.bytes)} (${unpacked.isExact ? exactly : 'an estimate; add --exact to count'})`,
      `Reading them needs up to ${byteSize(neededBytes)}, and the workspace has ${byteSize(freeBytes)} free.`,
    ])
  })
}

import { isDeepStrictEqual } from 'node:util'
import { SluiceError } from '../../contract/errors.ts'
import { type ColumnOptions, mergeReadOptions, type ReadOptions } from '../../contract/recipe.ts'
import { effectiveOptions } from '../columns/effective.ts'
import { openReadings } from '../columns/readings.ts'
import { BY_CONVENTION } from '../columns/traits.ts'
import type { TextFormatName } from '../formats/table.ts'
import { JSON_ROOT, NO_RECORD } from '../formats/text-format.ts'
import type { Encoding } from '../text/encoding.ts'
import type { FinalColumn, Written } from './findings.ts'

/** Ends an attempt at reading, once hindsight has what the next one needs. */
export class StartOver extends Error {}

function isOpen(options: ColumnOptions): boolean {
  return Boolean(options.readAs) && openReadings(options)[0]?.[1].length === 2
}

/** The decimal mark or date order that more of a whole column fits, and whether the first reading was that. */
function settle({ column, evidence, options }: FinalColumn): { choice: ColumnOptions; isAsRead: boolean } {
  const [[family, readings]] = openReadings(options)
  const [first, second] = readings.map((reading) => evidence.fits[reading])
  const matters = first && second && (first.traits | second.traits) & BY_CONVENTION
  if (matters && first.misfits === second.misfits) {
    throw new SluiceError('usage', `The values of ${column.sourceName} can be read in two ways.`, {
      advice:
        family === 'number'
          ? 'Choose the decimal mark first.'
          : 'Choose whether the month or the day comes first.',
    })
  }
  const reading = readings[matters && second.misfits < first.misfits ? 1 : 0]
  return {
    choice: { [family === 'number' ? 'decimalMark' : 'dateOrder']: reading },
    isAsRead: reading === readings[0],
  }
}

/** What reading found out too late to use. Each method throws `StartOver` if what was read so far is spoilt by it. */
export class Hindsight {
  readonly encodings = new Map<number, Encoding>()
  /** By root element. */
  readonly recordPaths = new Map<string, string>()
  readonly presets = new Set<string>()
  keys: string[] = []
  options: ReadOptions
  private readonly chosen: ReadOptions
  private readonly triedPaths = new Set<string>()
  private hasWeighedRecords = false

  constructor(given: ReadOptions) {
    const chosen = effectiveOptions(given)
    this.chosen = chosen
    // Which values are misfits depends on the convention, so none is dealt with until the whole column has shown it.
    const columns = Object.entries(chosen.columns ?? {}).map(([name, options]) => [
      name,
      isOpen(options) ? { ...options, misfits: undefined } : options,
    ])
    this.options = { ...chosen, columns: Object.fromEntries(columns) }
  }

  /** Comes before any row is read, so spoils nothing. */
  presetAsText(names: string[] = []): void {
    const unset = names.filter((name) => !this.options.columns?.[name]?.readAs)
    for (const name of unset) this.presets.add(name)
    this.options = mergeReadOptions(this.options, {
      columns: Object.fromEntries(unset.map((name) => [name, { readAs: 'text' }])),
    })
  }

  explainPresets(columns: FinalColumn[]): void {
    for (const { column } of columns) {
      if (this.presets.has(column.name)) column.reason = 'In this kind of dump it is always text.'
    }
  }

  /** Files with one root share a record path, which a file of only one record may not show. JSON follows its first file. */
  noteRecordPath(path: string | undefined, format?: TextFormatName): void {
    if (path && format === 'json' && !this.recordPaths.has(JSON_ROOT)) this.recordPaths.set(JSON_ROOT, path)
    if (!path || format === 'json' || path.endsWith(NO_RECORD) || this.triedPaths.has(path)) return
    this.triedPaths.add(path)
    const [root] = path.split('/')
    const earlier = this.recordPaths.get(root) ?? path
    this.recordPaths.set(root, path)
    if (earlier !== path) throw new StartOver()
  }

  /** The start of a file may hold only a small table that comes before the main one. */
  weighRecords(keptRows: number, mostSkipped: { path: string; count: number } | undefined): void {
    if (
      this.chosen.recordPath ||
      this.hasWeighedRecords ||
      !mostSkipped ||
      mostSkipped.count <= Math.max(2 * keptRows, 1000)
    )
      return
    this.hasWeighedRecords = true
    this.keys = []
    this.options = { ...this.options, recordPath: mostSkipped.path }
    throw new StartOver()
  }

  /** A column's options go by its name, and a column seen later can change that name. */
  checkNames(columns: FinalColumn[], groups: Map<string, Written>[], keys: string[]): void {
    const missedOptions = (written: Map<string, Written>): boolean =>
      columns.some(
        ({ key, options }) => written.has(key) && !isDeepStrictEqual(written.get(key)!.options, options),
      )
    if (!this.chosen.columns || this.keys.length > 0 || !groups.some(missedOptions)) return
    this.keys = keys
    throw new StartOver()
  }

  settleConventions(columns: FinalColumn[]): void {
    const open = columns
      .filter(({ options }) => isOpen(options))
      .map((column) => {
        const { choice, isAsRead } = settle(column)
        const options = { ...this.chosen.columns![column.column.sourceName], ...choice }
        const hasMisfitsToSettle = options.misfits && Object.values(column.evidence.fits)[0]?.misfits
        return { name: column.column.sourceName, options, isSpoilt: !isAsRead || Boolean(hasMisfitsToSettle) }
      })
    if (!open.some(({ isSpoilt }) => isSpoilt)) return
    const settled = Object.fromEntries(open.map(({ name, options }) => [name, options]))
    this.options = mergeReadOptions(this.options, { columns: settled })
    throw new StartOver()
  }
}

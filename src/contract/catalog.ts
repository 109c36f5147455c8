import type { Column } from './columns.ts'
import type { Layout, Notice } from './dataset.ts'
import type { Bucket } from './feeds/bucket.ts'
import type { DateRange, ReadOptions, Source } from './recipe.ts'

/** Takes the files that no rule matches. */
export const DEFAULT_CATEGORY = 'default'
/** Its files are in no table. */
export const IGNORED = 'ignore'
/** As a date pattern: the files have no dates. */
export const NO_DATES = 'none'

/** In a store's folder: its rules and settings, for whoever else opens it. */
export const SHARED_FILE = 'sluice-catalog.json'

/** The first rule whose glob matches a file decides its category. */
export interface Rule {
  /** Matches the file's name, or its path in the store if the glob holds a `/`. */
  glob: string
  category: string
  /** Such as `YYYYMMDD.csv`. Without one, dates are found from the names. */
  datePattern?: string
}

/** A store goes by the absolute path of its folder, or by its `s3://` URL. */
export interface CategoryName {
  store: string
  category: string
}

export function categoryNameOf({ path, category }: Source): CategoryName | undefined {
  return category && { store: path, category: category.name }
}

/**
 * A file's date is as exact as its name: `2014`, `2014-09`, `2014-09-01`, `2014-09-01 05`, or on to minutes and
 * seconds, as in `2014-09-01 05:30:00`.
 */
export interface CatalogFile {
  /** In the store, with `/` between folders. */
  path: string
  category: string
  date: string | null
  bytes: number
  /** Milliseconds since 1970. */
  modifiedAt: number
}

export interface CategoryTotals {
  name: string
  files: number
  bytes: number
  first: string | null
  last: string | null
  /** How many files have no date. */
  undated: number
  /** How many expected dates have no file. */
  gaps: number
}

export interface FileChanges {
  count: number
  /** The first paths. */
  examples: string[]
}

export interface ScanReport {
  /** Milliseconds since 1970. */
  at: number
  added: FileChanges
  changed: FileChanges
  removed: FileChanges
  /** Folders that could not be listed. What the index held of them is kept. */
  unreadable: FileChanges
}

export interface Store {
  path: string
  name: string
  /** Set if it is a prefix in a bucket. */
  bucket?: Bucket
  /** An `offline` store's folder cannot be reached, and its index is kept. */
  state: 'online' | 'offline'
  scanning: boolean
  watched: boolean
  /** Differs whenever its files, rules or settings have changed. */
  revision: number
  rules: Rule[]
  /** Those of the rules, in their order, then `default` and `ignore` if they hold files. */
  categories: CategoryTotals[]
  /** Null until the first scan has ended. */
  lastScan: ScanReport | null
  /** How the file of rules and settings beside the data stands to this catalog. */
  shared: 'absent' | 'same' | 'different'
  /** Why the last scan, the watch or the shared file failed. */
  problem: string | null
}

/** What some rules would do, without saving them. */
export interface RulesPreview {
  /** One for each rule. */
  rules: {
    /** Why the rule cannot be saved. */
    problem: string | null
    files: number
    /** Further files that it matches, but an earlier rule takes. */
    shadowed: number
    undated: number
    first: string | null
    last: string | null
    examples: Pick<CatalogFile, 'path' | 'date'>[]
    /** As set, or as found. */
    datePattern?: string
    /** As in `CategorySummary`. */
    dateDoubt?: string | null
  }[]
  unmatched: FileChanges
}

/** New files inherit these. */
export interface CategorySettings {
  /** The date column's format and time zone are among its column options. */
  read: ReadOptions
  dateColumn?: string
}

/** What the starts of some of a category's files show, read with its settings. */
export interface CategoryProbe {
  /** The paths of the files that were looked at. */
  files: string[]
  /** Of the first of them. */
  layout: Layout
  columns: Column[]
  dateColumn: string | null
  /** As `ColumnOptions.dateFormat` would spell it. */
  dateFormat: string | null
  /** The chosen zone, `UTC` for times with offsets, or null for wall-clock times. */
  timeZone: string | null
  notices: Notice[]
  /** The category's settings with what was found made explicit. Saving them applies the probe. */
  settings: CategorySettings
}

/** What a summary shows of a probe. Columns go by source name. */
export interface ProbedFacts extends Pick<CategoryProbe, 'dateColumn' | 'dateFormat' | 'timeZone'> {
  format: Layout['format']
  compression: Layout['compression']
  delimiter?: string
  columns: string[]
}

export function probedFacts({
  layout,
  columns,
  dateColumn,
  dateFormat,
  timeZone,
}: CategoryProbe): ProbedFacts {
  const { format, compression, settings } = layout
  const names = columns.map(({ sourceName }) => sourceName)
  return {
    format,
    compression,
    delimiter: settings.delimiter,
    columns: names,
    dateColumn,
    dateFormat,
    timeZone,
  }
}

export interface CategorySummary extends CategoryTotals {
  settings: CategorySettings
  /** As set in the rules, or as found. */
  datePattern: string | null
  /** Why files have no dates, where day and month could be either way round. */
  dateDoubt?: string | null
  example: string | null
  /** From the last probe with the saved settings, for when the files cannot be reached. */
  probed?: ProbedFacts
}

export type DateUnit = 'year' | 'month' | 'day' | 'hour'

export interface CalendarSlot {
  /** Spelled to the calendar's unit. */
  date: string
  files: number
  bytes: number
  /** `gap` has no file, `duplicate` more files than it should, and `small` and `large` are unlike their neighbours. */
  flags: ('gap' | 'duplicate' | 'small' | 'large')[]
}

export interface Calendar {
  unit: DateUnit
  /** The feed's rhythm in words, such as `daily` or `on weekdays`. */
  rhythm: string
  /** The median of the slots that have files. */
  usualBytes: number
  /** In order: the dates that have files, and those that should. */
  slots: CalendarSlot[]
  /** Stretches without files that are too long to be gaps, as up to a stray date. They have no slots. */
  breaks?: { after: string; before: string }[]
}

export interface FilesRequest extends DateRange {
  store: string
  /** All files if left out. */
  category?: string
  /** Keeps paths that contain it, in any letter case. */
  search?: string
  offset: number
  limit: number
}

export interface UnpackedSize {
  bytes: number
  isExact: boolean
}

/** What opening some files as a table would take. */
export interface Estimate {
  files: number
  /** Files that a date range leaves out for having no date. */
  undated: number
  packedBytes: number
  unpacked: UnpackedSize
  /** A generous guess at the workspace's need while the job runs. */
  neededBytes: number
  freeBytes: number
}

/** The catalog, as the window sees it. A category opens as a table by `Api.open`. */
export interface CatalogApi {
  stores(): Promise<Store[]>
  /** Takes over rules and settings that lie beside the data. Resolves once the store is scanned. */
  addStore(path: string): Promise<Store>
  /** Forgets the index and the rules. No file is touched. */
  removeStore(store: string): Promise<void>
  /** A `quiet` scan that finds no change leaves the last report as it is. */
  scanStore(store: string, quiet?: boolean): Promise<Store>
  watchStore(store: string, watched: boolean): Promise<void>
  /** Writes the rules and settings beside the data. */
  shareStore(store: string): Promise<void>
  /** Replaces the rules and settings by those beside the data. */
  adoptShared(store: string): Promise<void>

  /** For the files that no rule matches yet. */
  proposeRules(store: string): Promise<Rule[]>
  previewRules(store: string, rules: Rule[]): Promise<RulesPreview>
  setRules(store: string, rules: Rule[]): Promise<void>

  category(name: CategoryName): Promise<CategorySummary>
  /** Null if no file has a date. */
  calendar(name: CategoryName): Promise<Calendar | null>
  /** By date, then by path. */
  catalogFiles(request: FilesRequest): Promise<{ total: number; files: CatalogFile[] }>
  /** `settings` stand in for the saved ones, to try them out. */
  probeCategory(name: CategoryName, settings?: CategorySettings): Promise<CategoryProbe>
  setCategorySettings(name: CategoryName, settings: CategorySettings): Promise<void>
  /** The settings that a column spec such as `S:eventDate I:userID f:price` leads to. Nothing is saved. */
  readColumnSpec(name: CategoryName, spec: string): Promise<CategorySettings>
  /**
   * With `exact`, unpacks what it must and writes nothing, which can take long. A newer request for the same
   * category makes an unfinished one fail as `cancelled`.
   */
  estimate(name: CategoryName, range: DateRange, exact: boolean): Promise<Estimate>
}

import type { Layout, Notice } from '../../contract/dataset.ts'
import type { ReadOptions } from '../../contract/recipe.ts'
import type { Codec } from '../bytes/codecs/codec.ts'
import type { Cells } from '../columns/cells.ts'
import type { IntList } from '../columns/int-list.ts'
import type { Level, Places } from '../columns/nesting.ts'
import type { RawText, Unescape } from '../columns/values.ts'
import type { Encoding } from '../text/encoding.ts'
import type { Padded } from '../text/search.ts'

/** The start of a source. */
export interface Head extends Padded {
  name: string
  /** Whether it is all of the source. */
  complete: boolean
  /** Set for a workbook's sheet. */
  sheetNotices?: Notice[]
  decode(bytes: Uint8Array): string
}

/** A file's text up to its first row, and what that was found to mean. */
export interface Opening {
  bytes: Uint8Array
  settings: ReadOptions
  keys: string[]
}

/** What the sources before this one have shown. */
export interface Earlier {
  keys: string[]
  /** That of the first file comes first. */
  openings?: Opening[]
  /** By root element, and under `JSON_ROOT`. */
  recordPaths: Map<string, string>
  /** The encoding of those that are not Unicode. */
  codePage?: Encoding
}

/** Ends the record path of XML that holds no record to name. */
export const NO_RECORD = '/*'
/** No XML element has this name. */
export const JSON_ROOT = '{'
/** A scan ends early once it has set aside this many rows, to bound its memory. */
export const MAX_SET_ASIDE = 20_000

export interface Probe<Plan> {
  /** All that scanning needs to know, as plain data. */
  plan: Plan
  settings: Layout['settings']
  /** Set where a header names the columns. */
  opening?: Opening
  recordPaths?: string[]
  dump?: Layout['dump']
  /** The names of columns that are text whatever they hold, unless the user says otherwise. */
  textColumns?: string[]
  /** Applied to the text before it is scanned. It keeps the lines as they are. */
  rewrite?: Codec
  /** The offset at which scanning starts. */
  dataStart: number
  /** Where the rows of a complete head end, if `rewrite` leaves some out. */
  dataEnd?: number
  /** What to say of the end of a source that is longer than its head. */
  describeTail?(tail: Buffer): Notice[]
  /** The state that a scan is expected to be in at a `cut`. Scanning starts in the empty state. */
  stateAtCut: string
  lineEnd: number
  /** How long a record is, if lines do not show it. */
  rowBytes?: number
  /** Whether an unquoted dot can only be a decimal mark. */
  dotIsDecimal: boolean
  /** Those of `describeTail` join them once the source has been read. */
  notices: Notice[]
}

export interface ScanRequest extends Omit<RawText, 'unescape'> {
  /** What the scan of the chunk before ended in. */
  state: string
  isLast: boolean
  /** Rows to set aside, by offset, with the reason. */
  refused: Map<number, string>
  /** Parts of the structure that earlier chunks found to repeat. */
  repeated: Set<string>
  /** Of the columns of earlier chunks. */
  keys: string[]
  /** `text` is for cells that are not ranges of the chunk. */
  newCells(key: string, expectedCount: number, text?: DataView): Cells
  /** By what earlier chunks showed. */
  isSurelyText(key: string): boolean
  decode(bytes: Uint8Array): string
}

export interface ScannedColumn {
  /** Names the column the same way in every chunk. */
  key: string
  /**
   * Built on demand, so that many sparse columns are not in memory at once. A `Leaf` has no lists, and a cell only
   * where its last level occurs.
   */
  build(): { cells: Cells; lists: Int32Array[]; text?: RawText } & Pick<RawText, 'verbatim' | 'joined'>
}

/** A kind of thing worth telling, such as short rows: how many there were, and where the first were. */
export interface Remark {
  count: number
  /** Offsets in a scan; line numbers after it. */
  places: number[]
}

export interface Scan {
  columns: ScannedColumn[]
  /** For the levels of leaves. `above` is the level before it in the path. */
  placesAt?(id: string, above?: string): Places
  rowStarts: IntList
  rowEnds: IntList
  setAside: { start: number; end: number; reason: string }[]
  /** The rows that were too short. */
  padded?: number[]
  remarks: Map<string, Remark>
  /** Includes the request's. */
  repeated: Set<string>
  /** An unfinished record is left over, to be scanned with the next chunk. */
  consumed: number
  /** Whether the scan stopped early only to bound its memory. */
  full: boolean
  lineCount: number
  state: string
  unescape: Unescape
  /** Whether its quoted cells are a sheet's text cells. */
  isSheet?: boolean
}

export interface ColumnName {
  name: string
  /** Left out if it turns out to hold nothing. */
  optional: boolean
  /** The repeated parts that make the column a list, outermost first. */
  lists?: string[]
}

/** A column of values in a table that may have structs, and that tells a null list from an empty one. */
export interface Leaf {
  /** From its column down. */
  path: Level[]
  /** Left out if it turns out to hold nothing. */
  optional?: boolean
  /** It is a column by itself, though others may share its levels. */
  standsAlone?: boolean
  /** Set if its values are JSON text. */
  whyJson?: string
}

/** A format that is read by scanning text for records. */
export interface TextFormat<Plan = unknown> {
  recognise(start: string): boolean
  /** Gives null if it needs a longer head. */
  probe(head: Head, options: ReadOptions, earlier: Earlier): Promise<Probe<Plan> | null>
  /** A likely record boundary near the end. A wrong guess costs time, but changes no result. */
  cut(bytes: Buffer, plan: Plan): number
  scan(request: ScanRequest, plan: Plan): Scan
  /** A column for each key, or by key the leaves that the keys come to. Names may still repeat. */
  arrange(keys: string[], repeated: Set<string>, nested?: boolean): ColumnName[] | Map<string, Leaf>
  /** For a key that is none of the leaves': whether rows that were written under it belong in one that is. */
  isSuperseded?(key: string, leaves: Set<string>): boolean
  /** Whether quotes tell text from other values, so that no text stands for a number, a boolean or a missing value. */
  quotesText?: boolean
  /** Null if it is not worth telling. */
  describeRemark(kind: string, count: number): Notice | null
}

export const MAX_REMARK_PLACES = 10

export function remark(remarks: Map<string, Remark>, kind: string, offset: number): void {
  const entry = remarks.get(kind) ?? { count: 0, places: [] }
  if (entry.count++ < MAX_REMARK_PLACES) entry.places.push(offset)
  remarks.set(kind, entry)
}

import type { Cluster } from './cluster.ts'
import type { Bucket } from './feeds/bucket.ts'
import type { Server } from './feeds/server.ts'
import type { Step, TableRef } from './steps.ts'
import type { SortKey } from './view.ts'

/** Both ends are included, and may be as short as `2014`. With either, files that have no date are left out. */
export interface DateRange {
  from?: string
  to?: string
}

/** A file, one member of an archive, or a category of a store. */
export interface Source {
  path: string
  member?: string
  /** Further files that continue it, as a dump's parts do. Together they are one table. */
  parts?: string[]
  /** With it, `path` is a store's folder. */
  category?: DateRange & { name: string }
  /** With it, `path` is empty, and the table is the query's result. One that runs on a `server` has no `tables`. */
  query?: {
    name: string
    sql: string
    tables: (TableRef & { name: string })[]
    server?: Server
    /** Where its `tables` are, and whose SQL it is. The result comes to this computer. */
    cluster?: Cluster
  }
  /** With it, the source is read on that cluster, where its table stays and its queries run. */
  cluster?: Cluster
}

export const READ_AS = {
  text: 'Text',
  integer: 'Integer',
  float: 'Float',
  decimal: 'Decimal',
  boolean: 'Boolean',
  date: 'Date',
  timestamp: 'Timestamp',
  amount: 'Number, without its currency or % sign',
  'unix-seconds': 'Instant, from Unix seconds',
  'unix-milliseconds': 'Instant, from Unix milliseconds',
} as const
export type ReadAs = keyof typeof READ_AS

export interface ColumnOptions {
  /** Overrides the type that the values would get. */
  readAs?: ReadAs
  /** What becomes of values that do not fit `readAs`. Without it, such a read fails as `misfit`. */
  misfits?: 'missing' | 'set-aside'
  /** Further spellings to read as missing. */
  missing?: string[]
  decimalMark?: '.' | ','
  dateOrder?: 'month-first' | 'day-first'
  /** How its dates are spelled, such as `%d/%b/%Y:%H:%M:%S`. Values that differ are misfits. */
  dateFormat?: string
  /** The IANA zone of times that have no offset, which makes them instants. */
  timeZone?: string
  /** Keeps the column out of the table. */
  leaveOut?: boolean
}

/** Whatever is left out is found by the probe. */
export interface ReadOptions {
  /** A WHATWG label, such as `utf-8` or `windows-1252`. */
  encoding?: string
  /** One ASCII character. */
  delimiter?: string
  /** One ASCII character, or empty for none. */
  quote?: string
  /** A backslash, if `\"` spells a quote within quotes. Empty if only `""` does. */
  escape?: string
  /** Lines above the header, or above the first row if there is no header. */
  skipLines?: number
  /** How many rows are joined into the names; 0 for no header. */
  headerRows?: number
  /** Rows to skip below the header, and at the end of each file. Empty rows do not count. */
  skipRows?: number
  skipLastRows?: number
  /** For delimited text: the columns' names, in place of the header's. */
  names?: string[]
  /** XML elements from the root to the record, such as `posts/row`. For JSON, the keys that lead to the records. */
  recordPath?: string
  /** A child of the record, such as `revision`: each one makes a row, with the record's other fields. Empty for none. */
  rowElement?: string
  /** For a MediaWiki export: keeps the length of each text, and not the text. */
  metadataOnly?: boolean
  /** Whether a record's inner parts stay structs and lists, or become columns. JSON keeps them unless told, and XML does not. */
  nested?: boolean
  /** For Avro: the JSON of the schema to read the files as. */
  readerSchema?: string
  /** Adds `source_file`, with the name of each row's file. */
  fileColumn?: boolean
  /** Adds `file_date`, with the date in that name. */
  fileDateColumn?: boolean
  /** By source name. */
  columns?: Record<string, ColumnOptions>
}

export function mergeReadOptions(base: ReadOptions, change: ReadOptions): ReadOptions {
  const columns = new Map(Object.entries(base.columns ?? {}))
  for (const [name, options] of Object.entries(change.columns ?? {})) {
    columns.set(name, { ...columns.get(name), ...options })
  }
  return { ...base, ...change, columns: Object.fromEntries(columns) }
}

export type OutputCodec = 'none' | 'gzip' | 'zstd' | 'snappy' | 'deflate' | 'zlib' | 'lz4' | 'brotli'

export interface OutputFormatFacts {
  label: string
  /** Without its dot. */
  extension: string
  /** The first is the default. */
  codecs: OutputCodec[]
  /** Text is packed as a whole, so its codec is in its name. */
  isText?: boolean
}

const textFormat = (label: string, extension: string): OutputFormatFacts => ({
  label,
  extension,
  codecs: ['none', 'gzip', 'zstd'],
  isText: true,
})

export const OUTPUT_FORMATS = {
  parquet: {
    label: 'Parquet',
    extension: 'parquet',
    codecs: ['zstd', 'snappy', 'gzip', 'lz4', 'brotli', 'none'],
  },
  orc: { label: 'ORC', extension: 'orc', codecs: ['zstd', 'zlib', 'snappy', 'none'] },
  avro: { label: 'Avro', extension: 'avro', codecs: ['deflate', 'snappy', 'zstd', 'none'] },
  arrow: { label: 'Arrow', extension: 'arrow', codecs: ['none', 'lz4', 'zstd'] },
  sequencefile: {
    label: 'SequenceFile',
    extension: 'seq',
    codecs: ['zlib', 'gzip', 'snappy', 'zstd', 'none'],
  },
  csv: textFormat('CSV', 'csv'),
  tsv: textFormat('TSV', 'tsv'),
  json: textFormat('JSON', 'json'),
  jsonl: textFormat('JSON Lines', 'jsonl'),
  xml: textFormat('XML', 'xml'),
  xlsx: { label: 'Excel', extension: 'xlsx', codecs: ['deflate'] },
} satisfies Record<string, OutputFormatFacts>
export type OutputFormat = keyof typeof OUTPUT_FORMATS

const CODEC_EXTENSIONS: Partial<Record<OutputCodec, string>> = { gzip: '.gz', zstd: '.zst' }

export interface FormatChoice {
  format: OutputFormat
  codec: OutputCodec
}

/** Parquet's writer ends a row group only at a multiple of this many rows. */
export const ROW_GROUP_STEP = 2048
export const MAX_PARTITIONS = 10_000

export interface ParquetSettings {
  /** Rounded up to a multiple of `ROW_GROUP_STEP`. */
  rowGroupRows?: number
  /** Before packing. A page ends at the first value that takes it past this. */
  pageBytes?: number
  /** On unless it is false. */
  dictionary?: boolean
  /** Makes the output a folder, with a level of `column=value` folders for each of these. */
  partitionBy?: string[]
}

/** How to write. Columns go by their names in the output. */
export interface OutputSettings extends FormatChoice, ParquetSettings {
  /** Spreads each struct into a column for each of its fields. */
  flat?: boolean
  /** Missing values come last either way, and ties keep the source's order. */
  sort?: SortKey[]
  /** CSV and TSV only: adds a byte-order mark and neutralises text that starts like a formula. */
  forSpreadsheets?: boolean
  /** CSV and TSV only: what stands for a missing value, such as `NA`. Text that is spelled the same is quoted. */
  missingAs?: string
  /** SequenceFile only: the column that is the key. Without it the key is the first of two columns, or else the row's number. */
  keyColumn?: string
}

export interface Output extends OutputSettings {
  path: string
  /** Without it, an existing file makes the conversion fail as `exists`. */
  replace?: boolean
  /** Set by the engine for a table on a cluster, whose executors write a folder of parts. */
  inParts?: boolean
  /** Set by the engine for such a folder in S3. `path` is then a folder here, which gets only its manifest. */
  partsTo?: Bucket
}

export const isPartitioned = ({ partitionBy = [] }: ParquetSettings): boolean => partitionBy.length > 0

export const isFolderOutput = (output: ParquetSettings & Pick<Output, 'inParts'>): boolean =>
  Boolean(output.inParts) || isPartitioned(output)

export const isTextFormat = (format: OutputFormat): boolean => 'isText' in OUTPUT_FORMATS[format]

export const isDelimited = (format: OutputFormat): boolean => format === 'csv' || format === 'tsv'

/** Without the settings that are for other formats. */
export function applicableSettings(settings: OutputSettings): OutputSettings {
  const { format, codec, flat, sort, forSpreadsheets, missingAs, keyColumn } = settings
  const { rowGroupRows, pageBytes, dictionary, partitionBy } = settings
  return {
    ...{ format, codec, flat, sort },
    ...(isDelimited(format) && { forSpreadsheets: forSpreadsheets || undefined, missingAs }),
    ...(format === 'sequencefile' && { keyColumn }),
    ...(format === 'parquet' && { rowGroupRows, pageBytes, dictionary, partitionBy }),
  }
}

/** Such as `ORC, zstd`. */
export function choiceLabel({ format, codec }: FormatChoice): string {
  const { label, codecs } = OUTPUT_FORMATS[format]
  if (codecs.length === 1 || (codec === 'none' && isTextFormat(format))) return label
  return `${label}, ${codec === 'none' ? 'uncompressed' : codec}`
}

export function outputExtension(format: OutputFormat, codec: OutputCodec): string {
  const { extension, isText }: OutputFormatFacts = OUTPUT_FORMATS[format]
  return `.${extension}${(isText && CODEC_EXTENSIONS[codec]) || ''}`
}

/** What a file's name says that it holds. A format with its codec inside is given with each, the default first. */
export function choicesNamedBy(path: string): FormatChoice[] {
  const name = path
    .toLowerCase()
    .replace(/\.ndjson(?=(\.\w+)?$)/, '.jsonl')
    .replace(/\.(feather|ipc)$/, '.arrow')
  return (Object.keys(OUTPUT_FORMATS) as OutputFormat[])
    .flatMap((format) => OUTPUT_FORMATS[format].codecs.map((codec) => ({ format, codec })))
    .filter(({ format, codec }) => name.endsWith(outputExtension(format, codec)))
}

/** Text that a spreadsheet would run as a formula. An apostrophe in front keeps it text. */
export const FORMULA_START = /^[=+\-@\t\r]/

export const neutralised = (text: string): string => (FORMULA_START.test(text) ? `'${text}` : text)

/** A conversion, as both the window and the command line describe it. */
export interface Recipe {
  version: 1
  sources: Source[]
  read: ReadOptions
  steps?: Step[]
  /** The columns to write, in order. All of them if left out. After steps, `sourceName` is the name in their result. */
  columns?: { sourceName: string; name: string }[]
  output: Output
}

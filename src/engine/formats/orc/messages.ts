import type { Message } from './protobuf.ts'

// ORC's metadata, as far as Sluice uses it. An enum's list is in the order of its numbers.

export const MAGIC = 'ORC'
export const CODECS = ['none', 'zlib', 'snappy', 'lzo', 'lz4', 'zstd', 'brotli'] as const
export type Codec = (typeof CODECS)[number]

export const KINDS = [
  'boolean',
  'tinyint',
  'smallint',
  'int',
  'bigint',
  'float',
  'double',
  'string',
  'binary',
  'timestamp',
  'array',
  'map',
  'struct',
  'uniontype',
  'decimal',
  'date',
  'varchar',
  'char',
  'timestamp with local time zone',
  'geometry',
  'geography',
] as const
export type Kind = (typeof KINDS)[number]

export const ENCODINGS = ['DIRECT', 'DICTIONARY', 'DIRECT_V2', 'DICTIONARY_V2'] as const
export const STREAM = { present: 0, data: 1, length: 2, dictionary: 3, secondary: 5, rowIndex: 6 } as const
export type StreamKind = keyof typeof STREAM

export const CALENDAR = { hybrid: 1, proleptic: 2 }
export const WRITERS = ['ORC Java', 'ORC C++', 'Presto', 'Scritchley Go', 'Trino', 'cuDF']
/** Far from the registered numbers, so that no reader works around another writer's faults. */
export const SLUICE_WRITER = 0x534c
/** Attributes of a type, for what ORC's own types do not say. */
export const ATTRIBUTE = { unit: 'sluice.unit', zone: 'sluice.zone' }
/** Timestamps count from 2015 on the writer's clock. */
export const EPOCH_SECONDS = 1_420_070_400

export const POSTSCRIPT = {
  footerLength: [1, 'uint'],
  codec: [2, 'uint'],
  chunkBytes: [3, 'uint'],
  version: [4, 'uint', 'repeated'],
  metadataLength: [5, 'uint'],
  writerVersion: [6, 'uint'],
  magic: [8000, 'text'],
} as const

const STATISTICS = {
  count: [1, 'uint'],
  integers: [2, { min: [1, 'sint'], max: [2, 'sint'], sum: [3, 'sint'] }],
  floats: [3, { min: [1, 'double'], max: [2, 'double'], sum: [3, 'double'] }],
  texts: [
    4,
    {
      min: [1, 'bytes'],
      max: [2, 'bytes'],
      sum: [3, 'sint'],
      lowerBound: [4, 'bytes'],
      upperBound: [5, 'bytes'],
    },
  ],
  booleans: [5, { trues: [1, 'uint', 'repeated'] }],
  decimals: [6, { min: [1, 'text'], max: [2, 'text'], sum: [3, 'text'] }],
  dates: [7, { min: [1, 'sint'], max: [2, 'sint'] }],
  binaries: [8, { sum: [1, 'sint'] }],
  /** Milliseconds, and one more than the nanoseconds past them. */
  timestamps: [9, { min: [3, 'sint'], max: [4, 'sint'], minNanos: [5, 'uint'], maxNanos: [6, 'uint'] }],
  hasNull: [10, 'uint'],
  collections: [12, { min: [1, 'uint'], max: [2, 'uint'], sum: [3, 'uint'] }],
} as const
export type Statistics = Message<typeof STATISTICS>

const TYPE = {
  kind: [1, 'uint'],
  children: [2, 'uint', 'repeated'],
  names: [3, 'text', 'repeated'],
  maxLength: [4, 'uint'],
  precision: [5, 'uint'],
  scale: [6, 'uint'],
  attributes: [7, { key: [1, 'text'], value: [2, 'text'] }, 'repeated'],
} as const
export type StoredType = Message<typeof TYPE>

const STRIPE = {
  offset: [1, 'uint'],
  indexLength: [2, 'uint'],
  dataLength: [3, 'uint'],
  footerLength: [4, 'uint'],
  rowCount: [5, 'uint'],
} as const
export type StripePlace = Required<Message<typeof STRIPE>>

export const FOOTER = {
  headerLength: [1, 'uint'],
  contentLength: [2, 'uint'],
  stripes: [3, STRIPE, 'repeated'],
  types: [4, TYPE, 'repeated'],
  metadata: [5, { name: [1, 'text'], value: [2, 'bytes'] }, 'repeated'],
  rowCount: [6, 'uint'],
  statistics: [7, STATISTICS, 'repeated'],
  indexStride: [8, 'uint'],
  writer: [9, 'uint'],
  encryption: [10, { variants: [3, { root: [1, 'uint'] }, 'repeated'] }],
  calendar: [11, 'uint'],
  software: [12, 'text'],
} as const
export type Footer = Message<typeof FOOTER>

export const STRIPE_FOOTER = {
  streams: [1, { kind: [1, 'uint'], column: [2, 'uint'], length: [3, 'uint'] }, 'repeated'],
  encodings: [2, { kind: [1, 'uint'], dictionarySize: [2, 'uint'] }, 'repeated'],
  zone: [3, 'text'],
} as const

// The long lists hold their items as bytes, which are decoded or encoded one at a time.
export const LIST = { items: [1, 'bytes', 'repeated'] } as const
export const STRIPE_STATISTICS = { columns: [1, STATISTICS, 'repeated'] } as const
export const INDEX_ENTRY = { positions: [1, 'uint', 'repeated'], statistics: [2, STATISTICS] } as const

import type { DataType } from '../../../contract/data-type.ts'

/** How a Writable is stored. `fixed` is big-endian, and `text`, `short-text` and `bytes` start with their length. */
export type Storage = 'nothing' | 'fixed' | 'vint' | 'text' | 'short-text' | 'bytes' | 'opaque'

export interface Writable {
  storage: Storage
  type: DataType
}

const integer = (storage: Storage, bits: 8 | 16 | 32 | 64): Writable => ({
  storage,
  type: { kind: 'integer', bits },
})

const STANDARD = {
  NullWritable: { storage: 'nothing', type: { kind: 'null' } },
  BooleanWritable: { storage: 'fixed', type: { kind: 'boolean' } },
  ByteWritable: integer('fixed', 8),
  ShortWritable: integer('fixed', 16),
  IntWritable: integer('fixed', 32),
  LongWritable: integer('fixed', 64),
  VIntWritable: integer('vint', 32),
  VLongWritable: integer('vint', 64),
  FloatWritable: { storage: 'fixed', type: { kind: 'float', bits: 32 } },
  DoubleWritable: { storage: 'fixed', type: { kind: 'float', bits: 64 } },
  Text: { storage: 'text', type: { kind: 'text' } },
  UTF8: { storage: 'short-text', type: { kind: 'text' } },
  BytesWritable: { storage: 'bytes', type: { kind: 'binary' } },
  MD5Hash: { storage: 'opaque', type: { kind: 'binary' } },
} satisfies Record<string, Writable>
export type StandardName = keyof typeof STANDARD

export const classOf = (name: StandardName): string => `org.apache.hadoop.io.${name}`

const HIVE_DATE: Writable = { storage: 'vint', type: { kind: 'date' } }
const HIVE = {
  ByteWritable: STANDARD.ByteWritable,
  ShortWritable: STANDARD.ShortWritable,
  DoubleWritable: STANDARD.DoubleWritable,
  HiveCharWritable: STANDARD.Text,
  HiveVarcharWritable: STANDARD.Text,
  DateWritable: HIVE_DATE,
  DateWritableV2: HIVE_DATE,
}

const KNOWN = new Map<string, Writable>([
  ...Object.entries(STANDARD).map(([name, writable]) => [classOf(name as StandardName), writable] as const),
  ...Object.entries(HIVE).map(
    ([name, writable]) => [`org.apache.hadoop.hive.serde2.io.${name}`, writable] as const,
  ),
  ['org.apache.hadoop.hive.ql.io.HiveKey', STANDARD.BytesWritable],
  ['org.apache.hadoop.hbase.io.ImmutableBytesWritable', STANDARD.BytesWritable],
  // The short names of old files.
  ['null', STANDARD.NullWritable],
  ['long', STANDARD.LongWritable],
  ['UTF8', STANDARD.UTF8],
  ['MD5Hash', STANDARD.MD5Hash],
])

export const isKnownClass = (className: string): boolean => KNOWN.has(className)

export function writableOf(className: string): Writable {
  return KNOWN.get(className) ?? { storage: 'opaque', type: { kind: 'binary' } }
}

/** The bytes of a `fixed` one. */
export const widthOf = (type: DataType): number => ('bits' in type ? type.bits / 8 : 1)

/** Java has no unsigned integers, so those take a wider class. What has no class is Text. */
export function standardFor(type: DataType): StandardName {
  switch (type.kind) {
    case 'null':
      return 'NullWritable'
    case 'boolean':
      return 'BooleanWritable'
    case 'binary':
      return 'BytesWritable'
    case 'float':
      return type.bits === 32 ? 'FloatWritable' : 'DoubleWritable'
    case 'integer': {
      const classes = ['ByteWritable', 'ShortWritable', 'IntWritable', 'LongWritable', 'Text'] as const
      return classes[Math.log2(type.bits / 8) + (type.unsigned ? 1 : 0)]
    }
    default:
      return 'Text'
  }
}

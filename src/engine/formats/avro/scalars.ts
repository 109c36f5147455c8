import { isDeepStrictEqual } from 'node:util'
import type { DataType, TimeUnit } from '../../../contract/data-type.ts'
import type { Attributes, Scalar, ScalarKind } from './schema.ts'

// How Avro's scalar types and ours stand for each other, in both directions.

/** Attributes that keep what Avro has no word for. Other readers pass over them. */
const ORIGINAL_TYPE = 'sluice.type'
const ZONE = 'sluice.zone'
const MAX_DIGITS = 38

const TEXT: DataType = { kind: 'text' }
const unsigned = (bits: 8 | 16 | 32 | 64): DataType => ({ kind: 'integer', bits, unsigned: true })
export const DURATION_PARTS = ['months', 'days', 'milliseconds']

const PLAIN: Record<ScalarKind, DataType> = {
  null: { kind: 'null' },
  boolean: { kind: 'boolean' },
  int: { kind: 'integer', bits: 32 },
  long: { kind: 'integer', bits: 64 },
  float: { kind: 'float', bits: 32 },
  double: { kind: 'float', bits: 64 },
  bytes: { kind: 'binary' },
  string: TEXT,
  fixed: { kind: 'binary' },
}

type Form = [avro: Attributes, type: DataType]

const UNIT_WORDS: [TimeUnit, string][] = [
  ['ms', 'millis'],
  ['us', 'micros'],
  ['ns', 'nanos'],
]

/** A type is written in its first form. */
const FORMS: Form[] = [
  ...Object.entries(PLAIN).map(([kind, type]): Form => [{ type: kind }, type]),
  [{ type: 'int', logicalType: 'date' }, { kind: 'date' }],
  [
    { type: 'int', logicalType: 'time-millis' },
    { kind: 'time', unit: 'ms' },
  ],
  [
    { type: 'long', logicalType: 'time-micros' },
    { kind: 'time', unit: 'us' },
  ],
  [
    { type: 'long', [ORIGINAL_TYPE]: 'time-nanos' },
    { kind: 'time', unit: 'ns' },
  ],
  ...UNIT_WORDS.flatMap(([unit, word]): Form[] => [
    [
      { type: 'long', logicalType: `timestamp-${word}` },
      { kind: 'timestamp', unit, zone: 'UTC' },
    ],
    [
      { type: 'long', logicalType: `local-timestamp-${word}` },
      { kind: 'timestamp', unit },
    ],
  ]),
  ...([8, 16] as const).flatMap((bits): Form[] => [
    [
      { type: 'int', [ORIGINAL_TYPE]: `int${bits}` },
      { kind: 'integer', bits },
    ],
    [{ type: 'int', [ORIGINAL_TYPE]: `uint${bits}` }, unsigned(bits)],
  ]),
  [{ type: 'long', [ORIGINAL_TYPE]: 'uint32' }, unsigned(32)],
  [
    { type: 'bytes', logicalType: 'decimal', precision: 20, scale: 0, [ORIGINAL_TYPE]: 'uint64' },
    unsigned(64),
  ],
  [{ type: 'string', logicalType: 'uuid' }, TEXT],
  [{ type: 'fixed', size: 16, logicalType: 'uuid' }, TEXT],
  [{ type: 'bytes', logicalType: 'big-decimal' }, TEXT],
  [
    { type: 'fixed', size: 12, logicalType: 'duration' },
    { kind: 'struct', fields: DURATION_PARTS.map((name) => ({ name, type: unsigned(32) })) },
  ],
]

function decimalOf(kind: ScalarKind, json: Attributes): Scalar | undefined {
  const { precision, scale = 0, size } = json as Record<string, number>
  const room = kind === 'fixed' ? (8 * size - 1) * Math.log10(2) : kind === 'bytes' ? Infinity : 0
  const isValid = [precision, scale].every(Number.isInteger) && scale >= 0 && scale <= precision
  if (json.logicalType !== 'decimal' || !isValid || precision < 1 || precision > room) return undefined
  const type: DataType = precision > MAX_DIGITS ? TEXT : { kind: 'decimal', precision, scale }
  return { kind, logical: `decimal(${precision},${scale})`, scale, type }
}

/** As the specification asks, a logical type that is unknown or invalid is passed over. */
export function scalarOf(kind: ScalarKind, json: Attributes): Scalar {
  const [form, type] = FORMS.findLast(([avro]) => Object.keys(avro).every((key) => avro[key] === json[key]))!
  const decimal = decimalOf(kind, json)
  if (decimal) return form.logicalType ? { ...decimal, type } : decimal
  const zone = json[ZONE]
  const isZoned = type.kind === 'timestamp' && type.zone && typeof zone === 'string' && zone
  return { kind, logical: form.logicalType as string | undefined, type: isZoned ? { ...type, zone } : type }
}

/** The schema of a type that has no children. */
export function scalarSchema(type: DataType): Attributes | string {
  if (type.kind === 'decimal')
    return { type: 'bytes', logicalType: 'decimal', precision: type.precision, scale: type.scale }
  if (type.kind === 'timestamp' && type.zone && type.zone !== 'UTC')
    return { ...(scalarSchema({ ...type, zone: 'UTC' }) as Attributes), [ZONE]: type.zone }
  const stated = Object.fromEntries(Object.entries(type).filter(([, value]) => value))
  const [avro] = FORMS.find(([, other]) => isDeepStrictEqual(other, stated))!
  return Object.keys(avro).length > 1 ? { ...avro } : (avro.type as string)
}

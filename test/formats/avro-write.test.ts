import { expect, test } from 'vitest'
import { avroSchemaOf } from '../../src/engine/formats/avro/schema-of.ts'
import { writer } from '../../src/engine/formats/avro/write.ts'
import { Random } from '../../src/engine/samples/random.ts'
import { fromPlain } from '../../src/engine/vectors/plain-values.ts'
import { range } from '../engine/helpers.ts'
import { comparableRows, fastavroRows, readAvro, writeAvro } from './avro-helpers.ts'

const TEXT = { kind: 'text' }
const UNITS = { ms: 1000n, us: 1_000_000n, ns: 1_000_000_000n }
const SCALARS = [
  ...['null', 'boolean', 'date', 'text', 'binary'].map((kind) => ({ kind })),
  ...[8, 16, 32, 64].flatMap((bits) => [
    { kind: 'integer', bits },
    { kind: 'integer', bits, unsigned: true },
  ]),
  ...[32, 64].map((bits) => ({ kind: 'float', bits })),
  ...[3, 18, 19, 38].map((precision) => ({ kind: 'decimal', precision, scale: 3 })),
  ...Object.keys(UNITS).flatMap((unit) => [
    { kind: 'time', unit },
    { kind: 'timestamp', unit },
    { kind: 'timestamp', unit, zone: 'UTC' },
    { kind: 'timestamp', unit, zone: 'Asia/Tokyo' },
  ]),
]
const named = (types) => types.map((type, place) => ({ name: `c${place}`, type }))
const FIELDS = named([
  ...SCALARS,
  { kind: 'list', item: { kind: 'list', item: TEXT } },
  { kind: 'list', item: { kind: 'null' } },
  { kind: 'map', key: TEXT, value: { kind: 'struct', fields: named(SCALARS.slice(0, 6)) } },
  { kind: 'map', key: { kind: 'date' }, value: { kind: 'map', key: { kind: 'binary' }, value: TEXT } },
  { kind: 'struct', fields: named([{ kind: 'struct', fields: named([TEXT]) }]) },
])

/** Of every length in bits, and often at a bound. */
function between(random, min, max) {
  const size = BigInt(random.below(2 ** 30)) ** 5n % 2n ** BigInt(random.below(130))
  const value = random.pick([
    size,
    -size,
    2n ** BigInt(random.below(128)),
    -(2n ** BigInt(random.below(128))),
  ])
  return value < min ? min : value > max ? max : value
}

function anyValue(random, type, isRequired = false) {
  if (type.kind === 'null' || (!isRequired && random.chance(0.2))) return null
  const some = (item) => range(random.below(4), item)
  switch (type.kind) {
    case 'boolean':
      return random.chance(0.5)
    case 'date':
      return Number(between(random, -700_000n, 2_000_000n))
    case 'text':
      return 'aé😀'.repeat(random.tail(8)) + 'xyz'.slice(random.below(4))
    case 'binary':
      return Buffer.from(some(() => random.below(256)))
    case 'integer': {
      const count = 2n ** BigInt(type.bits)
      const value = type.unsigned
        ? between(random, 0n, count - 1n)
        : between(random, -count / 2n, count / 2n - 1n)
      return type.bits === 64 ? value : Number(value)
    }
    case 'float':
      return random.pick([NaN, -Infinity, -0, type.bits === 64 ? random.next() : Math.fround(random.next())])
    case 'decimal':
      return between(random, 1n - 10n ** BigInt(type.precision), 10n ** BigInt(type.precision) - 1n)
    case 'time':
      return between(random, 0n, 86_400n * UNITS[type.unit] - 1n)
    case 'timestamp':
      return between(random, -(2n ** 33n) * UNITS[type.unit], 2n ** 33n * UNITS[type.unit])
    case 'list':
      return some(() => anyValue(random, type.item))
    case 'map':
      return some((n) => [
        type.key === TEXT ? `k${n}` : anyValue(random, type.key, true),
        anyValue(random, type.value),
      ])
    default:
      return type.fields.map((field) => anyValue(random, field.type))
  }
}

test.each(['deflate', 'snappy', 'zstd', 'none'])(
  'every type survives %s, for fastavro and for us',
  async (codec) => {
    const random = new Random(codec.length)
    const batches = [1, 0, 900].map((count) =>
      range(count, () => FIELDS.map(({ type }) => anyValue(random, type))),
    )
    const path = await writeAvro(FIELDS, batches, codec)
    const { fields, rows } = await readAvro(path)
    expect(fields).toEqual(FIELDS)
    expect(rows).toEqual(batches.flat())
    expect(fastavroRows([{ path }])[0]).toEqual(comparableRows({ fields: FIELDS, rows: batches.flat() }))
  },
)

test('coded text, a long value, and no rows', async () => {
  const fields = named([TEXT])
  const long = 'x'.repeat(3 << 20)
  const coded = { ...fromPlain(TEXT, ['a', 'unused', long]), length: 4, present: Uint8Array.of(1, 0, 1, 1) }
  const path = await writeAvro(fields, [
    { rowCount: 4, columns: [{ ...coded, codes: Int32Array.of(0, 2, 0) }] },
  ])
  const [rows, none] = fastavroRows([{ path }, { path: await writeAvro(fields, []) }])
  expect(rows.map(([[, text]]) => text)).toEqual(['a', null, long, 'a'])
  expect(none).toEqual([])
})

test('names are made legal and distinct, and come back', async () => {
  const inner = { kind: 'struct', fields: [{ name: 'x.y', type: TEXT }] }
  const fields = ['a b', 'a_b', 'a-b', '1st', 'Größe', '名前', '', '__proto__'].map((name) => ({
    name,
    type: inner,
  }))
  const path = await writeAvro(fields, [[fields.map(({ name }) => [name])]])
  const legal = ['a_b_2', 'a_b', 'a_b_3', '_1st', 'Gro_e', '__', '_', '__proto__']
  expect(fastavroRows([{ path }])[0]).toEqual([
    legal.map((name, place) => [name, [['x_y', fields[place].name]]]),
  ])
  expect((await readAvro(path)).fields).toEqual(fields)
})

test('the schema has nullable unions and real logical types', () => {
  const fields = [
    { name: 'paid at', type: { kind: 'timestamp', unit: 'us', zone: 'UTC' } },
    { name: 'n', type: { kind: 'integer', bits: 64, unsigned: false } },
  ]
  const stamp = { type: 'long', logicalType: 'timestamp-micros' }
  expect(avroSchemaOf(fields, '2024 sales')).toEqual({
    type: 'record',
    name: '_2024_sales',
    fields: [
      { name: 'paid_at', type: ['null', stamp], default: null, 'sluice.name': 'paid at' },
      { name: 'n', type: ['null', 'long'], default: null },
    ],
  })
})

test('caveats say what other programs will see', () => {
  const fields = [
    { name: 'plain', type: { kind: 'timestamp', unit: 'us', zone: 'UTC' } },
    { name: 'a b', type: TEXT },
    { name: 'big', type: { kind: 'list', item: { kind: 'integer', bits: 64, unsigned: true } } },
    { name: 'at', type: { kind: 'timestamp', unit: 'ms', zone: 'Asia/Tokyo' } },
    { name: 'byDay', type: { kind: 'map', key: { kind: 'date' }, value: TEXT } },
  ]
  const caveats = writer.caveats(fields, { format: 'avro', codec: 'zstd' })
  expect(caveats.map(({ column, level, message }) => `${column} ${level} ${message}`)).toEqual([
    expect.stringMatching(/^a b changed .*"a b" as "a_b"/),
    expect.stringMatching(/^big changed In big.element: .*a decimal of 20 digits/),
    expect.stringMatching(/^at changed .*not in Asia\/Tokyo/),
    expect.stringMatching(/^byDay changed .*a list of keys and values/),
  ])
  expect(() => writer.caveats(fields, { format: 'avro', codec: 'lz4' })).toThrow('cannot be written with lz4')
})

import { join } from 'node:path'
import * as fc from 'fast-check'
import { SeekableFile } from '../../src/engine/bytes/seekable.ts'
import { encodeBatch } from '../../src/engine/formats/parquet/encode-batch.ts'
import { readFooter } from '../../src/engine/formats/parquet/footer.ts'
import { decodeParquet, planParquet } from '../../src/engine/formats/parquet/read.ts'
import { ParquetFile } from '../../src/engine/formats/parquet/write.ts'
import { fromPlain, toPlain } from '../../src/engine/vectors/plain-values.ts'
import { newFolder } from '../engine/helpers.ts'

// A table here is its fields, and a list of plain values for each.

const SECONDS = { ms: 1000n, us: 1_000_000n, ns: 1_000_000_000n }
const unit = fc.constantFrom('ms', 'us', 'ns')

export const anyScalar = fc.oneof(
  fc.record({ kind: fc.constantFrom('boolean', 'date', 'text', 'binary') }),
  fc.record(
    { kind: fc.constant('integer'), bits: fc.constantFrom(8, 16, 32, 64), unsigned: fc.constant(true) },
    { requiredKeys: ['kind', 'bits'] },
  ),
  fc.record({ kind: fc.constant('float'), bits: fc.constantFrom(32, 64) }),
  fc
    .constantFrom([5, 2], [18, 0], [20, 6], [38, 10])
    .map(([precision, scale]) => ({ kind: 'decimal', precision, scale })),
  fc.record({ kind: fc.constant('time'), unit }),
  fc.record(
    { kind: fc.constant('timestamp'), unit, zone: fc.constantFrom('UTC', 'Europe/Paris') },
    { requiredKeys: ['kind', 'unit'] },
  ),
)

export function anyFields(scalar = anyScalar, depth = 2) {
  const inner = depth > 0 && anyFields(scalar, depth - 1)
  const type = inner
    ? fc.oneof(
        { arbitrary: scalar, weight: 4 },
        inner.map(([{ type }]) => ({ kind: 'list', item: type })),
        inner.map(([{ type }]) => ({ kind: 'map', key: { kind: 'text' }, value: type })),
        inner.map((fields) => ({ kind: 'struct', fields })),
      )
    : scalar
  return fc
    .array(type, { minLength: 1, maxLength: 2 + depth })
    .map((types) => types.map((type, place) => ({ name: `f${place}`, type })))
}

function presentValue(type) {
  const within = (max) => fc.bigInt({ min: -max, max })
  switch (type.kind) {
    case 'boolean':
      return fc.boolean()
    case 'date':
      return fc.integer({ min: -100_000, max: 100_000 })
    case 'text':
      return fc.oneof(fc.constantFrom('', 'a', 'NA', 'żółć 日本'), fc.string({ unit: 'grapheme' }))
    case 'binary':
      return fc.uint8Array({ maxLength: 9 }).map((bytes) => Buffer.from(bytes))
    case 'integer': {
      const span = 2n ** BigInt(type.bits)
      const value = fc.bigInt(
        type.unsigned ? { min: 0n, max: span - 1n } : { min: -span / 2n, max: span / 2n - 1n },
      )
      return type.bits === 64 ? value : value.map(Number)
    }
    case 'float':
      return type.bits === 64 ? fc.double() : fc.float()
    case 'decimal':
      return within(10n ** BigInt(type.precision) - 1n)
    case 'time':
      return fc.bigInt({ min: 0n, max: 86_400n * SECONDS[type.unit] - 1n })
    case 'timestamp':
      return within(5_000_000_000n * SECONDS[type.unit])
    case 'list':
      return fc.array(anyValue(type.item), { maxLength: 3 })
    case 'map':
      return fc.uniqueArray(fc.tuple(fc.constantFrom('a', 'b', 'é'), anyValue(type.value)), {
        selector: ([key]) => key,
      })
    default:
      return fc.tuple(...type.fields.map((field) => anyValue(field.type)))
  }
}

const anyValue = (type) => fc.option(presentValue(type))

export function anyTable(fields = anyFields()) {
  return fc.tuple(fields, fc.integer({ min: 1, max: 12 })).chain(([fields, length]) =>
    fc.record({
      fields: fc.constant(fields),
      columns: fc.tuple(
        ...fields.map(({ type }) => fc.array(anyValue(type), { minLength: length, maxLength: length })),
      ),
    }),
  )
}

/** With row groups of `groupRows`. */
export async function parquetOfTable({ fields, columns }, groupRows = Infinity) {
  const path = join(newFolder(), 'table.parquet')
  const file = await ParquetFile.create(path)
  for (let start = 0; start < columns[0].length; start += groupRows) {
    const vectors = fields.map(({ type }, place) =>
      fromPlain(type, columns[place].slice(start, start + groupRows)),
    )
    await file.append(encodeBatch(fields, { rowCount: vectors[0].length, columns: vectors }, path))
  }
  await file.finish(fields)
  await file.close()
  return path
}

export function tableOfParquet(path) {
  using file = new SeekableFile(path, path)
  const { fields, plan, slices } = planParquet(readFooter(file), 'ns')
  const batches = slices.flatMap(({ slice }) => [...decodeParquet(file, plan, slice)])
  return {
    fields,
    columns: fields.map(({ type }, place) => batches.flatMap(({ columns }) => toPlain(type, columns[place]))),
  }
}

/** For a writer. What it is given is left over from earlier use, which must not reach a file. */
export const USED_MEMORY = { room: Buffer.alloc(0), allocate: (length) => Buffer.alloc(length, 0xa5) }

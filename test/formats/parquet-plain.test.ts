import { readdirSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { ingest } from '../../src/engine/ingest/ingest.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { failureOf, fileOf, newFolder, pyarrow } from '../engine/helpers.ts'
import { noSharedData, sharedData } from '../shared-data.ts'
import { anyFields, anyScalar, anyTable, parquetOfTable } from './tables.ts'
import { converted } from './xlsx-helpers.ts'

const tableOf = async (path, countValues) =>
  (await ingest({ sources: [{ path }], options: {}, folder: newFolder(), meter: new Meter(), countValues }))
    .table

const withoutWords = (table) => ({
  ...table,
  inPlace: Boolean(table.inPlace),
  columns: table.columns.map(({ name, sourceName, type }) => ({ name, sourceName, type })),
})

/** A conversion describes a plain table from its footer, and opening it has DuckDB do so. Counts the plain ones. */
async function countAgreeing(paths) {
  let plain = 0
  for (const path of paths) {
    const opened = await tableOf(path, true).catch(() => null)
    if (!opened) continue
    const converted = await tableOf(path, false)
    expect(withoutWords(converted), path).toEqual(withoutWords(opened))
    if (converted.inPlace && converted.columns[0].reason !== opened.columns[0].reason) plain++
  }
  return plain
}

test('the footer and DuckDB tell the same of seeded tables', async () => {
  const tables = await fc.sample(anyTable(anyFields(anyScalar, 0)), { seed: 5, numRuns: 40 })
  expect(
    await countAgreeing(await Promise.all(tables.map((table) => parquetOfTable(table)))),
  ).toBeGreaterThan(10)
})

test('names that DuckDB changes are left to it', async () => {
  const names = [
    ['a', 'A'],
    ['', 'b'],
    ['a', 'a'],
    [' a ', 'é', 'a.b'],
  ]
  const paths = names.map(() => fileOf(''))
  pyarrow(
    `import pyarrow as pa
for names, path in zip(json.loads(sys.argv[1]), sys.argv[2:]): pq.write_table(pa.table([[1]] * len(names), names), path)`,
    JSON.stringify(names),
    ...paths,
  )
  expect(await countAgreeing(paths)).toBe(1)
})

test.skipIf(noSharedData)('the footer and DuckDB tell the same of other writers’ files', async () => {
  const names = readdirSync(sharedData('parquet')).filter((name) =>
    /^(?!large_string_map).*\.parquet$/.test(name),
  )
  expect(await countAgreeing(names.map((name) => sharedData('parquet', name)))).toBeGreaterThan(15)
})

test.each(['jsonl', 'json', 'arrow'])(
  'names that differ only after a NUL are refused on the way to %s',
  async (format) => {
    const fields = ['a\0b', 'a\0c'].map((name) => ({ name, type: { kind: 'date' } }))
    const path = await parquetOfTable({ fields, columns: [[1], [2]] })
    expect((await failureOf(converted(path, format, 'none'))).message).toContain(
      'has a NUL character in the column name "a\\u0000b"',
    )
  },
)

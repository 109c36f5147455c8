import { readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { fileOf, pyarrow } from '../engine/helpers.ts'
import { anyFields, anyScalar, anyTable, parquetOfTable } from './tables.ts'
import { converted } from './xlsx-helpers.ts'

/** Plain lines are spelled by Sluice, and compressed ones by DuckDB. Gives the lines. */
async function bothWays(path, format) {
  const plain = readFileSync(await converted(path, format, 'none'), 'utf8')
  expect(plain).toBe(gunzipSync(readFileSync(await converted(path, format, 'gzip'))).toString())
  return plain.split('\n').slice(0, -1)
}

const columnOf = (type, values) => parquetOfTable({ fields: [{ name: 'v', type }], columns: [values] })

describe.each(['csv', 'tsv'])('%s is the same with and without compression', (format) => {
  test('for seeded flat tables', async () => {
    const plain = anyScalar.filter(
      ({ kind, bits }) => kind !== 'binary' && kind !== 'time' && (kind !== 'float' || bits === 64),
    )
    await fc.assert(
      fc.asyncProperty(anyTable(anyFields(plain, 0)), async (table) => {
        await bothWays(await parquetOfTable(table, 5), format)
      }),
      { seed: 5, numRuns: 30 },
    )
  })

  test('for text with signs at every place, whether it repeats or not', async () => {
    const signs = fc.constantFrom(...'aaaaaaaaé\0#-!,\t"\r\n ')
    const texts = await fc.sample(fc.string({ unit: signs, maxLength: 14 }), { seed: 5, numRuns: 4000 })
    await bothWays(await columnOf({ kind: 'text' }, texts), format)
    await bothWays(await columnOf({ kind: 'text' }, Array(40).fill(texts.slice(0, 100)).flat()), format)
    await bothWays(await columnOf({ kind: 'text' }, ['"'.repeat(700_000), 'a'.repeat(700_000)]), format)
  })
})

describe('the spelling of rare values', () => {
  test.each([32, 64])('floats of %i bits', async (bits) => {
    const values = [0, -0, 1e-4, 1.5e-5, -2e-7, 1e15, 1e16, 1e30, NaN, Infinity, -Infinity]
    expect((await bothWays(await columnOf({ kind: 'float', bits }, values), 'csv')).join(' ')).toBe(
      'v 0.0 -0.0 0.0001 1.5e-05 -2e-07 1000000000000000.0 1e+16 1e+30 nan inf -inf',
    )
  })

  test('dates that are infinite, before Christ or past the year 9999', async () => {
    const path = await columnOf({ kind: 'date' }, [2 ** 31 - 1, 1 - 2 ** 31, -719_163, -735_000, 3_000_000])
    const days = ['infinity', '-infinity', '0001-12-31 (BC)', '0044-08-22 (BC)', '10183-09-21']
    expect(await bothWays(path, 'csv')).toEqual(['v', ...days])
    expect(await bothWays(path, 'jsonl')).toEqual(days.map((day) => `{"v":"${day}"}`))
  })

  test.each([undefined, 'UTC'])('such times, in the zone %s', async (zone) => {
    const day = 86_400_000_000n
    const values = [2n ** 63n - 1n, 1n - 2n ** 63n, -719_163n * day + 500_000n, 3_000_000n * day]
    const path = await columnOf({ kind: 'timestamp', unit: 'us', zone }, values)
    const utc = zone ? '+00' : ''
    expect(await bothWays(path, 'csv')).toEqual([
      'v',
      'infinity',
      '-infinity',
      `0001-12-31 (BC) 00:00:00.5${utc}`,
      `10183-09-21 00:00:00${utc}`,
    ])
    await bothWays(path, 'jsonl')
  })
})

test('Python reads back the rows that several threads wrote', async () => {
  const path = fileOf('', 'table.parquet')
  pyarrow(
    `import pyarrow as pa, random
random.seed(5)
texts = [''.join(random.choices('abcdefgh é😀",\\n', k=row % 3000)) for row in range(4000)]
pq.write_table(pa.table({'row, "n"': range(4000), 'text': texts}), sys.argv[1], row_group_size=1000)`,
    path,
  )
  const equalRows = pyarrow(
    `import csv
lines = csv.DictReader(open(sys.argv[2], encoding='utf-8', newline=''))
rows = ({name: str(value) for name, value in row.items()} for row in pq.read_table(sys.argv[1]).to_pylist())
print(sum(line == row for line, row in zip(lines, rows, strict=True)))`,
    path,
    await converted(path, 'csv', 'none'),
  )
  expect(equalRows).toBe(4000)
})

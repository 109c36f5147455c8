import { readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { fileOf, range } from '../engine/helpers.ts'
import { python } from '../python.ts'
import { anyFields, anyScalar, anyTable, parquetOfTable } from './tables.ts'
import { converted } from './xlsx-helpers.ts'

/** Plain lines are spelled by Sluice, and compressed ones by DuckDB. */
async function bothWays(path) {
  const plain = readFileSync(await converted(path, 'jsonl', 'none')).toString()
  const packed = gunzipSync(readFileSync(await converted(path, 'jsonl', 'gzip'))).toString()
  // DuckDB drops a short decimal's last zeros.
  const trimmed = (lines) => lines.replace(/(\.\d+?)0+(?=[,}])/g, '$1')
  expect(trimmed(plain)).toBe(trimmed(packed))
  return plain
}

describe('JSON Lines hold the same values with and without compression', () => {
  test('for seeded flat tables', async () => {
    const flat = anyScalar.filter(({ kind, bits }) => kind !== 'float' || bits === 64)
    await fc.assert(
      fc.asyncProperty(anyTable(anyFields(flat, 0)), async (table) => {
        await bothWays(await parquetOfTable(table, 5))
      }),
      { seed: 5, numRuns: 40 },
    )
  })

  test('but for the last digit of a 32-bit float, which reads back the same', async () => {
    const values = [
      1.1,
      -519310.875,
      1e-45,
      ...(await fc.sample(fc.float({ noNaN: true }), { seed: 5, numRuns: 500 })),
    ].map(Math.fround)
    const path = await parquetOfTable({
      fields: [{ name: 'f', type: { kind: 'float', bits: 32 } }],
      columns: [values],
    })
    const lines = readFileSync(await converted(path, 'jsonl', 'none'), 'utf8')
      .trim()
      .split('\n')
    expect(lines[0]).toBe('{"f":1.1}')
    expect(lines.map((line) => Math.fround(JSON.parse(line).f))).toEqual(values)
  })

  test('for values that repeat, over many blocks', async () => {
    const rows = range(20_000).map((row) => `${row - 9000},${row % 7 ? `"k""${row % 50}"` : ''},${row / 8}\n`)
    const lines = (await bothWays(fileOf(`n,"a ""key""",f\n${rows.join('')}`))).split('\n')
    expect([lines[0], lines[19_998]]).toEqual([
      '{"n":-9000,"a \\"key\\"":null,"f":0.0}',
      '{"n":10998,"a \\"key\\"":"k\\"48","f":2499.75}',
    ])
  })

  test('for Parquet’s annotated types', async () => {
    const path = fileOf('', 'annotated.parquet')
    python(
      `import pyarrow as pa, pyarrow.parquet as pq
pq.write_table(pa.table({'j': pa.array(['{"a":1}'], pa.json_()), 'u': pa.array([bytes(range(16))], pa.uuid())}), sys.argv[1])
print(0)`,
      path,
    )
    expect(JSON.parse(await bothWays(path)).u).toBe('00010203-0405-0607-0809-0a0b0c0d0e0f')
  })
})

import { parse } from 'csv-parse/sync'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { inlinePool } from '../../src/engine/threads/pool.ts'
import { pyarrow, range, read } from '../engine/helpers.ts'

test('a wide table keeps its rows in order, between plain rows, quoted ones and other line ends', async () => {
  const line = (row) =>
    range(400, (column) => (row === 6000 && column === 7 ? '"5"' : (row * 7 + column) % 90)).join() +
    (row >= 6500 && row < 6900 ? '\r\n' : '\n')
  const text = `${range(400, (column) => `c${column}`)}\n${range(7000, line).join('')}`
  const { path } = await read(text, {}, { pool: inlinePool, chunkBytes: 1 << 24 })
  const rows = parse(text, { from: 2, record_delimiter: ['\r\n', '\n'] })
  const places = [0, 7, 200, 399]
  expect(
    pyarrow(
      `print(json.dumps([pq.read_table(sys.argv[1]).column(n).to_pylist() for n in [${places}]]))`,
      path,
    ),
  ).toEqual(places.map((place) => rows.map((row) => Number(row[place]))))
})

test.each([1, 2, 33, 1100])(
  '%i wide rows keep values that are new, repeated, long or missing',
  async (count) => {
    const pool = await fc.sample(fc.stringMatching(/^(k[a-c]{0,11})?$/), { seed: count, numRuns: 3001 })
    // A column takes from one value up to all of them.
    const rows = range(count, (row) =>
      range(300, (column) => pool[(column + ((row * row * 31 + row) % (1 + column * 10))) % pool.length]),
    )
    const text = [range(300, (column) => `c${column}`), ...rows].join('\n')
    const { path } = await read(text, { headerRows: 1 }, { pool: inlinePool })
    expect(
      pyarrow(
        `print(json.dumps([list(row.values()) for row in pq.read_table(sys.argv[1]).to_pylist()]))`,
        path,
      ),
    ).toEqual(rows.map((row) => row.map((value) => value || null)))
  },
)

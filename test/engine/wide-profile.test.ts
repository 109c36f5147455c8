import { expect, test } from 'vitest'
import { profilesFromPages } from '../../src/engine/profile/from-pages.ts'
import { profileByQuery } from '../../src/engine/profile/from-query.ts'
import { columnAt, readParquet } from '../../src/engine/query/sql.ts'
import { database, range, read } from './helpers.ts'

const KINDS = [
  (row) => (row * 7) % 11,
  (row) => (row % 9 ? row / 8 : 'NaN'),
  (row) => row % 3 === 0,
  (row) => `2024-01-${10 + (row % 5)}`,
  (row) => `2024-01-10 12:00:${10 + (row % 7)}.5`,
  (row) => ['b', 'é', 'a😀', 'NA x'][row % 4],
  // These are left to a query.
  (row) => `900719925474099${row % 10}`,
  (row) => 'x'.repeat(row * 9),
]

test('the pages of a wide table give the profiles that queries give', async () => {
  const line = (row) =>
    range(104, (place) => (row % 13 === 5 && place > 0 ? '' : KINDS[place % 8](row))).join()
  const table = await read(
    `${range(104, (place) => `c${place}`)}\n${range(60, line).join('\n')}\n`,
    {},
    { chunkBytes: 30_000 },
  )
  const profiles = profilesFromPages(table, new Map())
  expect(profiles.size).toBe(78)
  for (const [place, { name, type }] of table.columns.slice(0, 6).entries()) {
    const column = { sql: columnAt(place), type }
    expect(profiles.get(name)).toEqual(
      await profileByQuery(database, readParquet(table.path, 6), null, column),
    )
  }
})

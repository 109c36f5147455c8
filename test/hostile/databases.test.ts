import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { DATABASES, started } from '../deliver/databases.ts'
import { fileOf, read, readSources } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'
import { HOSTILE, HOSTILE_BY_KIND, HOSTILE_JSON_LINES, HOSTILE_ROWS, quotedCsv } from '../hostile.ts'
import { feedOf } from '../import/importing.ts'

const { quotes, backslashes, sql, templates } = HOSTILE_BY_KIND

async function schemaAs(dialect, name) {
  const { api, open } = start()
  const { view } = await open(fileOf(HOSTILE_JSON_LINES))
  return (await api.schemaText(view.datasetId, { dialect, name, narrow: false })).text
}

describe.each(Object.keys(DATABASES))('%s', { timeout: 180_000 }, (kind) => {
  let db
  beforeAll(async () => {
    db = await started(kind)
    await db.query(`CREATE TABLE kept (n ${kind === 'clickhouse' ? 'Int32' : 'int'})${db.engine}`)
  }, 120_000)
  afterAll(() => db?.stop())

  async function imported(feed) {
    await feed.run()
    const parts = readdirSync(feed.path).filter((name) => name.startsWith('part'))
    return readSources(parts.map((name) => ({ path: join(feed.path, name) })))
  }

  test('a load and an import keep each as a name and as a value', async () => {
    const { path } = await read(HOSTILE_JSON_LINES)
    await db.load(path, 'texts')
    await db.load(path, 'texts', { ifExists: 'append' })
    const importOf = (columns) => imported(feedOf(db, { table: { name: 'texts' }, columns }))
    // Its driver refuses that name.
    const isTaken = (_, place) => kind !== 'mysql' || HOSTILE[place] !== '__proto__'
    if (kind === 'mysql') await expect(importOf(HOSTILE)).rejects.toThrow('__proto__')
    const table = await importOf(HOSTILE.filter(isTaken))
    expect(table.names).toEqual(HOSTILE.filter(isTaken))
    const rows = HOSTILE_ROWS.map((row) => row.filter(isTaken))
    expect(table.cells.toSorted()).toEqual([...rows, ...rows].toSorted())
    expect(await db.tableNames()).toContain('kept')
  })

  test('quotes, backslashes, SQL and templates name a table, its check column and its key', async () => {
    for (const name of [quotes, backslashes, sql.slice(3), ...sql.slice(0, 3), templates.slice(0, 5)].map(
      String,
    )) {
      await db.load((await read(quotedCsv([[name], [1], [2]]), { headerRows: 1, delimiter: ',' })).path, name)
      const incremental = { mode: 'append', checkColumn: name, key: [name] }
      const feed = feedOf(db, { table: { name }, incremental, split: { column: name, readers: 2 } })
      await feed.run()
      expect((await imported(feed)).cells.toSorted()).toEqual([['1'], ['2']])
    }
    expect(await db.tableNames()).toContain('kept')
  })

  test.runIf(['postgresql', 'clickhouse'].includes(kind))(
    'a copied schema makes just its table',
    async () => {
      await db.query(await schemaAs(kind, `copy${sql[1]}`))
      expect((await imported(feedOf(db, { table: { name: `copy${sql[1]}` } }))).names).toEqual(HOSTILE)
      expect(await db.tableNames()).toContain('kept')
    },
  )
})

test('Hive’s statement has nothing that its shell would replace or split at', async () => {
  const text = await schemaAs('hive', sql[2])
  expect(text.replace(/;\s*$/, '')).not.toMatch(/\$\{|;/)
  expect(text.match(/^ {2}`(?:[^`\n]|``)+` string,?$/gm)).toHaveLength(HOSTILE.length)
})

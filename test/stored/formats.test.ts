import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { describe, expect, test } from 'vitest'
import { WHOLE_SITE } from '../../src/contract/stack-exchange.ts'
import { openConversionSpace } from '../../src/engine/workspace/for-conversion.ts'
import { Workspace } from '../../src/engine/workspace/workspace.ts'
import { failureOf, newFolder } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'
import { stateOfFiles } from '../faults/ledgers.ts'

/** Made by make-sample.ts. They stand for what users have stored, and must never be made again. */
const SAMPLES = readdirSync(import.meta.dirname).filter((name) => name.endsWith('.tar.gz'))

function unpacked(name = SAMPLES.at(-1)) {
  const root = newFolder()
  execFileSync('tar', ['-xzf', join(import.meta.dirname, name), '-C', root])
  return { root, home: join(root, 'home') }
}

const viewOf = ({ id }, steps?) => ({ datasetId: id, filters: [], search: '', sort: [], steps })

test.each(SAMPLES)('%s opens whole, wherever it lies', async (name) => {
  const { root, home } = unpacked(name)
  const { api, rows, open, ended } = start(home)
  const datasets = Object.fromEntries((await api.datasets()).map((dataset) => [dataset.name, dataset]))
  expect(Object.keys(datasets)).toEqual(
    expect.arrayContaining(['orders.csv', 'events.jsonl', 'Posts.xml', 'Large orders', 'sales']),
  )
  for (const dataset of Object.values(datasets))
    expect(await api.count(viewOf(dataset))).toBe(dataset.rows.kept)
  const orders = datasets['orders.csv']
  expect([orders.sourceState, orders.rows]).toEqual(['missing', { read: 5, kept: 4, setAside: 1 }])
  expect(await rows(viewOf(orders), ['town', 'amount'], 1, 2)).toEqual([
    [1, 'Lima', null],
    [2, 'Oslo', '30'],
  ])
  expect((await api.profile(viewOf(orders), 'amount')).max).toBe('50')
  expect((await api.check(orders.id, 'fieldCounts')).findings).toHaveLength(2)
  const overview = await api.siteReport({ postsId: datasets['Posts.xml'].id, scope: WHOLE_SITE }, 'overview')
  expect(overview.questions + overview.answers).toBe(datasets['Posts.xml'].rows.kept)

  const store = (await api.stores()).find(({ rules }) => rules[0]?.category === 'sales')
  expect(await api.category({ store: store.path, category: 'sales' })).toMatchObject({
    files: 3,
    settings: { read: { fileColumn: true } },
  })

  const [analysis] = await api.documents('analysis')
  expect(await api.count(viewOf(orders, analysis.steps))).toBe(2)
  expect(
    JSON.stringify(await api.chart(viewOf(orders, analysis.steps), analysis.dashboard[0].spec)),
  ).toContain('Lima')
  for (const kind of ['query', 'past-query', 'table-name', 'flights'])
    expect(await api.documents(kind)).toHaveLength(1)

  for (const [id, count] of [
    ['shop', 3],
    ['log', 2],
  ]) {
    expect((await api.feedRuns(id)).map(({ state }) => state)).toEqual([id === 'log' ? 'stopped' : 'done'])
    expect(await api.readFeedRecipe(join(home, 'feeds', id, 'recipe.json'))).not.toBeNull()
    expect(await api.count((await open(await api.feedTable(id))).view)).toBe(count)
  }

  await ended(await api.runRecipe(await api.readRecipe(join(root, 'orders.recipe.json')), false))
  expect(readFileSync(join(root, 'large.csv'), 'utf8')).toBe('id,city,amount\n3,Oslo,30\n5,Lima,50\n')
})

describe('from a newer release', () => {
  function changed(home, sql) {
    new Workspace(home).close()
    new Sqlite(join(home, 'catalog.sqlite')).exec(sql).close()
  }

  test('a workspace is refused by name, and not a file of it is touched', () => {
    const { home } = unpacked()
    changed(home, 'PRAGMA user_version = 999; DELETE FROM datasets')
    const before = stateOfFiles(home)
    expect(() => new Workspace(home)).toThrow(
      `The workspace ${join(home, 'catalog.sqlite')} is from a newer release`,
    )
    expect(openConversionSpace(home).home).toBeUndefined()
    expect(stateOfFiles(home)).toEqual(before)
  })

  test('a document is refused by name, cannot be overwritten, and keeps no other from opening', async () => {
    const { home } = unpacked()
    changed(home, "UPDATE documents SET version = 2 WHERE kind = 'analysis'")
    const { documents } = new Workspace(home)
    const refusal = {
      kind: 'unsupported',
      message: expect.stringContaining('The analysis “Synthetic” is from a newer release'),
    }
    expect(await failureOf(documents.saveDocument('analysis', { id: 'analysis' }))).toMatchObject(refusal)
    expect(await failureOf(documents.removeDocuments('analysis', ['analysis']))).toMatchObject(refusal)
    expect(await documents.refusedDocuments()).toMatchObject([refusal])
    expect([
      (await documents.documents('analysis')).length,
      (await documents.documents('query')).length,
    ]).toEqual([0, 1])
  })
})

// What needs no Spark: the cluster of these tables is never asked.
import { expect, test, vi } from 'vitest'
import { STEP_LABELS } from '../../src/contract/steps.ts'
import { Clusters } from '../../src/engine/cluster/query/clusters.ts'
import { AGGREGATES } from '../../src/engine/cluster/query/dialect/aggregates.ts'
import { FUNCTIONS } from '../../src/engine/cluster/query/expression.ts'
import { outlineOf } from '../../src/engine/cluster/table.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { Relation } from '../../src/engine/query/relation.ts'
import { columnAt, readParquet, textForm } from '../../src/engine/query/sql.ts'
import { Shaper } from '../../src/engine/steps/shaper.ts'
import { database, failureOf, newFolder } from '../engine/helpers.ts'
import { AGGREGATED, awkwardTable, CLOSE, EXACT, NAMES, REFUSED } from './awkward.ts'
import { STEP_CASES } from './step-cases.ts'

const local = await awkwardTable()

async function onCluster(storage) {
  const folder = newFolder()
  await database.copy(`FROM ${readParquet(local.path)} LIMIT 0`, outlineOf({ folder }))
  const cluster = { url: 'spark://test@127.0.0.1:1', storage }
  return {
    ...local,
    folder,
    inPlace: null,
    onCluster: { cluster, folder: `file:${storage}`, parts: [{ name: 'a', rows: 1 }] },
  }
}

const [table, elsewhere] = [await onCluster(newFolder()), await onCluster(newFolder())]
/** Connecting begins with it. */
const secrets = vi.fn(() => Promise.reject(new Error('No job should start.')))
const clusters = new Clusters(secrets)
const shaper = await Shaper.open(newFolder(), 1000, async () => elsewhere, clusters)
const compute = (expression) => ({ kind: 'compute', name: 'x', expression })

test.for(REFUSED)('%s is refused by name', async ([expression, name]) => {
  const { failure } = await shaper.shape(table, [{ kind: 'drop', columns: ['id'] }, compute(expression)])
  expect(failure).toMatchObject({ kind: 'unsupported', step: { index: 1 } })
  expect(failure.message).toMatch(/^Step 2 \(Computed column\): Spark cannot give the same result/)
  expect(failure.message).toContain(name)
  expect((await shaper.shape(local, [compute(expression)])).failure).toBeUndefined()
})

test('a step is named before the steps ahead of it start their jobs', async () => {
  const steps = [
    { kind: 'group', by: ['s'], measures: [{ of: 'sum', column: 'i', name: 'sum' }] },
    { kind: 'sample', size: 1, unit: 'rows', seed: 1 },
    compute('reverse(s)'),
  ]
  expect((await failureOf(shaper.writeOnCluster(table, steps, 'file:/unused', new Meter()))).message).toBe(
    'Step 3 (Computed column): Spark cannot give the same result as this computer for reverse(VARCHAR).',
  )
  expect(secrets).not.toHaveBeenCalled()
})

test('tables in different storage cannot meet', async () => {
  const { failure } = await shaper.shape(table, [{ kind: 'append', table: { source: { path: 'other' } } }])
  expect(failure.message).toMatch(/^Step 1 \(Append\): The tables are on different clusters/)
})

test('an engine that has no clusters does not take the table for an empty one', async () => {
  const plain = await Shaper.open(newFolder(), 1000, async () => local)
  expect((await failureOf(plain.rows(table, []))).message).toMatch(/they are on the cluster/)
  await expect(database.rows(`FROM ${new Relation(table).from}`)).rejects.toThrow()
})

test('Spark can be asked for the text of a decimal with no whole digits', async () => {
  const place = NAMES.indexOf('share')
  const text = textForm(columnAt(place), local.columns[place].type)
  await (await clusters.runner()).check(database, `SELECT ${text} FROM ${new Relation(local).from}`)
})

test('the cases that Spark is tested with use every kind of step, and every row of the dialect', async () => {
  const kinds = new Set(Object.values(STEP_CASES).flatMap((steps) => steps.map(({ kind }) => kind)))
  expect([...kinds].sort()).toEqual(Object.keys(STEP_LABELS).sort())

  const unused = new Set([...FUNCTIONS, ...AGGREGATES])
  for (const row of unused) {
    const spark = row[2]
    Object.defineProperty(row, 2, { get: () => (unused.delete(row), spark) })
  }
  const from = `(SELECT ${NAMES.map((name, index) => `c${index} AS "${name}"`)} FROM ${new Relation(local).from})`
  const runner = await clusters.runner()
  for (const values of [[...EXACT, ...CLOSE], AGGREGATED])
    await runner.check(database, `SELECT ${values} FROM ${from}`)
  expect([...unused].map(([names, families]) => `${names} (${families})`)).toEqual([])
})

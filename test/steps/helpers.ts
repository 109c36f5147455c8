import { tableFromIPC } from 'apache-arrow'
import { afterAll, expect } from 'vitest'
import { typeLabel } from '../../src/contract/columns.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { Pager } from '../../src/engine/query/pager.ts'
import { columnAt, readParquet, textForm } from '../../src/engine/query/sql.ts'
import { Shaper } from '../../src/engine/steps/shaper.ts'
import { database, fileOf, newFolder, readSources } from '../engine/helpers.ts'

const tables = new Map()
function tableAt({ source, read }) {
  if (!tables.has(source.path)) tables.set(source.path, readSources([source], read))
  return tables.get(source.path)
}

const folder = newFolder()
export const shaper = await Shaper.open(folder, 1000, tableAt)
export const pager = new Pager(shaper.database, folder)
afterAll(() => pager.close())

/** A reference to a table of this text. */
export const refOf = (content, steps = []) => ({ source: { path: fileOf(content, 'other.csv') }, steps })
export const tableOf = (content) => tableAt(refOf(content))

export async function page(relation, names, offset, limit, view = {}) {
  const whole = { datasetId: '', filters: [], search: '', sort: [], ...view }
  const rows = tableFromIPC(await pager.rows(relation, { view: whole, columns: names, offset, limit }))
  return rows.toArray().map((row) => row.toArray().slice(1))
}

/** The result as the grid gets it. The SQL that is shown must give the same rows in a database of its own. */
export async function shaped(content, ...steps) {
  const table = typeof content === 'string' ? await tableOf(content) : content
  const { columns: all, failure, sql } = await shaper.shape(table, steps)
  expect(failure, sql).toBeUndefined()
  const columns = all.at(-1)
  const names = columns.map(({ name }) => name)
  const { relation } = await shaper.result({ table, steps })
  const rows = await page(relation, names, 0, 1000)
  const texts = columns.map(({ type }, index) => textForm(columnAt(index), type))
  const shown = `SELECT ${texts} FROM (${sql}) AS result(${names.map((_, index) => columnAt(index))})`
  expect((await database.rows(shown)).slice(0, 1000)).toEqual(rows)
  const facts = await shaper.facts(table, steps)
  expect(Math.min(1000, facts.rows)).toBe(rows.length)
  return {
    names,
    rows,
    sql,
    types: columns.map(({ type }) => typeLabel(type)),
    notices: facts.notices.map(({ message }) => message),
    column: (name) => rows.map((row) => row[names.indexOf(name)]),
    text: [names, ...rows].map((row) => row.map((value) => value ?? '∅').join(' ')).join('; '),
  }
}

export const faultOf = async (content, ...steps) =>
  (await shaper.shape(await tableOf(content), steps)).failure

/** The rows that Convert gets, as text. */
export async function written(table, steps) {
  const { inPlace, columns } = (await shaper.write(table, steps, new Meter())).table
  const texts = columns.map(({ type }, index) => textForm(columnAt(index), type))
  return database.rows(`SELECT ${texts} FROM ${readParquet(inPlace, columns.length)}`)
}

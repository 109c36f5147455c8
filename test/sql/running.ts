import { tableRefOf } from '../../src/contract/steps.ts'
import { fileOf } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'

export const ORDERS = 'id,city,amount\n9007199254740993,Zürich,1.25\n2,Oslo,NA\n3,Zürich,4.50\n'

/** The real engine, with a table for each of these texts. */
export async function withTables(texts = { orders: ORDERS }) {
  const engine = start()
  const { api } = engine
  const paths = {}
  const ids = {}
  for (const [name, text] of Object.entries(texts)) {
    paths[name] = fileOf(text, `${name}.csv`)
    ids[name] = (await engine.open(paths[name])).view.datasetId
  }
  const dataset = async (id) => (await api.datasets()).find((each) => each.id === id)
  const table = async (name, id = ids[name], steps = []) => ({
    name,
    ...tableRefOf(await dataset(id), steps),
  })
  const tables = () => Promise.all(Object.keys(ids).map((name) => table(name)))
  const viewOf = ({ id }) => ({ datasetId: id, filters: [], search: '', sort: [] })
  async function cells(of, offset = 0, limit = 100) {
    const names = of.columns.map(({ name }) => name)
    return (await engine.rows(viewOf(of), names, offset, limit)).map((row) => row.slice(1))
  }
  async function run(sql, named?, rows = 'first') {
    const result = await api.runSql(sql, named ?? (await tables()), rows)
    return {
      ...result,
      names: result.dataset.columns.map(({ name }) => name),
      cells: await cells(result.dataset),
    }
  }
  async function read(source, options?) {
    const { datasetId, job } = await api.open(source, options)
    const failure = job && (await engine.ended(job)).failure
    return failure ? Promise.reject({ failure }) : dataset(datasetId)
  }
  const save = async (sql, named?, name = 'Saved') =>
    read({ path: '', query: { name, sql, tables: named ?? (await tables()) } })
  return { ...engine, paths, ids, dataset, table, tables, viewOf, cells, run, read, save }
}

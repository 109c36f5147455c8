import { SluiceError } from '../../contract/errors.ts'
import type { Database } from '../query/database.ts'
import { quoteText } from '../query/sql.ts'
import { firstFew } from '../text/words.ts'
import { placeIn, sentence } from './faults.ts'

/** DuckDB also takes `COPY`, `INSERT` and the like inside a `WITH`, and still calls the whole a `SELECT`. */
const READING_NODES = ['SELECT_NODE', 'SET_OPERATION_NODE', 'RECURSIVE_CTE_NODE', 'CTE_NODE']
/** The others read files, change settings, or run SQL that this check would not see. */
export const TABLE_FUNCTIONS = [
  'duckdb_functions',
  'generate_series',
  'json_each',
  'json_tree',
  'pg_timezone_names',
  'range',
  'repeat',
  'repeat_row',
  'unnest',
]
/** These plan SQL that is given as text, write to a log, or tell of this machine. */
export const REFUSED_FUNCTIONS = ['json_serialize_plan', 'write_log', 'current_setting', 'current_query']
const ONLY_QUERIES =
  'Only a query can be run: SELECT, FROM, WITH, VALUES, DESCRIBE, SUMMARIZE, PIVOT or UNPIVOT.'
const MAX_TABLES_LISTED = 12

interface Node {
  type?: unknown
  class?: string
  cte_map?: { map?: { key: string }[] }
  function?: Node
  function_name?: string
  qualified_name?: { path: string[] }
  query?: Node
  query_location?: number
}

interface Parsed {
  error_type?: string
  error_message?: string
  position?: string
  statements?: unknown[]
}

function nodesIn(tree: unknown): Node[] {
  const nodes = [tree as Node]
  for (const node of nodes)
    for (const part of Object.values(node)) if (part instanceof Object) nodes.push(part)
  return nodes
}

const fault = (message: string, advice?: string, position?: number): SluiceError =>
  new SluiceError('usage', message, { advice, position })

const notQuery = (): SluiceError =>
  fault(ONLY_QUERIES, 'SQL changes no table, file or setting. Its result can be converted to any format.')

async function parse(database: Database, sql: string): Promise<unknown> {
  if (sql.includes('\0'))
    throw fault('The query holds a zero byte.', 'Write it as chr(0).', sql.indexOf('\0'))
  const [[json]] = await database.rows(`SELECT json_serialize_sql(${quoteText(sql)})`)
  const { error_type, error_message = '', position, statements }: Parsed = JSON.parse(String(json))
  if (error_type === 'parser') throw fault(sentence(error_message), undefined, placeIn(sql, position))
  // To find the values, DuckDB would first run a statement that makes a type.
  const pivot = sql.search(/\bpivot(_wider)?\b/i)
  if (!statements && pivot >= 0)
    throw fault('PIVOT needs its values listed.', "Add them, as in ON carrier IN ('AA', 'UA').", pivot)
  if (!statements) throw notQuery()
  if (statements.length === 0) throw fault('The query is empty.')
  if (statements.length > 1)
    throw fault(
      `These are ${statements.length} queries, and one is run at a time.`,
      'Keep or select only one of them.',
    )
  return statements[0]
}

function listed(names: string[]): string {
  return names.length === 0 ? 'No table is open.' : `The tables are ${firstFew(names, MAX_TABLES_LISTED)}.`
}

/** By DuckDB's own parser: the text must be one query that reads nothing but `names`. Gives those that it reads. */
export async function checkQuery(database: Database, sql: string, names: string[]): Promise<Set<string>> {
  const nodes = nodesIn(await parse(database, sql))
  const byFolded = new Map(names.map((name) => [name.toLowerCase(), name]))
  const twin = Map.groupBy(names, (name) => name.toLowerCase())
    .values()
    .find(({ length }) => length > 1)
  if (twin) throw fault(`Two tables are named ${twin[0]}.`, 'Give each a name of its own.')
  const own = new Set(nodes.flatMap(({ cte_map }) => cte_map?.map ?? []).map(({ key }) => key.toLowerCase()))
  const used = new Set<string>()
  for (const node of nodes) {
    const refusal = (message: string, advice?: string): SluiceError =>
      fault(message, advice, placeIn(sql, node.query_location))
    const called = (node.function ?? node).function_name?.toLowerCase() ?? ''
    if (node.cte_map && !READING_NODES.includes(String(node.type))) throw notQuery()
    if (node.class === 'PARAMETER') throw refusal('A query takes no parameters.', 'Write the value itself.')
    if (node.type === 'SHOW_REF' && !node.query) throw refusal('SHOW lists nothing here.', listed(names))
    if (REFUSED_FUNCTIONS.includes(called)) throw refusal(`${called} cannot be used here.`)
    if (node.type === 'TABLE_FUNCTION' && !TABLE_FUNCTIONS.includes(called))
      throw refusal(
        `${called} cannot be used here, since SQL reads only the tables that it is given.`,
        'To query a file, make it one of them.',
      )
    if (node.type !== 'BASE_TABLE') continue
    const name = node.qualified_name!.path.join('.')
    const table = byFolded.get(name.toLowerCase())
    if (table !== undefined) used.add(table)
    else if (!own.has(name.toLowerCase().replace(/^recurring\./, '')))
      throw refusal(`There is no table ${name}.`, listed(names))
  }
  return used
}

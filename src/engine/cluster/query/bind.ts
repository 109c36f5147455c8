import { hash } from 'node:crypto'
import type { DuckDBConnection } from '@duckdb/node-api'
import { schemaOf } from '../../query/database.ts'
import { columnAt, parquetsIn, quoteText, readParquet, ROW } from '../../query/sql.ts'
import { refusal } from './dialect/value.ts'
import { parsePlan, type PlanExpression, type PlanOperator, typeOf } from './plan.ts'
import type { SchemaColumn } from './scan.ts'

/** The files of a query, by the names of the tables that stand in for them. */
export type StandIns = Map<string, { path: string; schema: SchemaColumn[] }>

/**
 * Makes each Parquet file that a query names an empty table, for as long as the connection lasts. The query can then be
 * bound, and even run, with no row of any of them.
 */
export async function standIn(
  connection: DuckDBConnection,
  sql: string,
  outlineOf: (path: string) => string,
): Promise<StandIns> {
  const tables: StandIns = new Map()
  for (const { path, pattern, isNumbered } of parquetsIn(sql)) {
    const name = `file_${hash('md5', pattern)}`
    if (tables.has(name)) continue
    const schema = await schemaOf(connection, `FROM ${readParquet(outlineOf(path))}`)
    const values = isNumbered ? [...schema.map((_, index) => columnAt(index)), ROW] : ['*']
    const from = readParquet(outlineOf(path), isNumbered ? schema.length : 0)
    await connection.run(`CREATE TEMP TABLE ${name} AS SELECT ${values} FROM ${from} LIMIT 0`)
    tables.set(name, { path, schema })
  }
  await connection.run(
    `CREATE TEMP MACRO read_parquet(paths, hive_partitioning := false, can_have_nan := true)
     AS TABLE FROM query_table('file_' || md5(paths[1]))`,
  )
  return tables
}

function castsOfTexts(tree: unknown, found: PlanExpression[] = []): PlanExpression[] {
  if (typeof tree !== 'object' || !tree) return found
  const node = tree as PlanExpression
  if (node.type === 'OPERATOR_CAST' && typeof node.children![0].value?.value === 'string') found.push(node)
  else for (const part of Object.values(tree)) castsOfTexts(part, found)
  return found
}

/** DuckDB itself reads the dates, numbers and the like that are written as texts. */
async function fold(connection: DuckDBConnection, plan: PlanOperator): Promise<void> {
  const casts = Map.groupBy(castsOfTexts(plan), ({ children, return_type, function_data }) => {
    const text = quoteText(children![0].value.value as string)
    return `${function_data!.try_cast ? 'TRY_' : ''}CAST(${text} AS ${typeOf(return_type)})`
  })
  if (casts.size === 0) return
  const [values] = (await connection.runAndReadAll(`SELECT ${[...casts.keys()]}`)).getRows()
  for (const [index, nodes] of [...casts.values()].entries())
    for (const node of nodes) node.folded = values[index]
}

export async function planOf(connection: DuckDBConnection, sql: string): Promise<PlanOperator> {
  const result = await connection.runAndReadAll(
    'SELECT json_serialize_plan($1::VARCHAR, optimize := false)',
    [sql],
  )
  const { error_message, plans } = parsePlan(result.getRows()[0][0] as string)
  if (error_message) throw refusal(`this query (${error_message.split('\n')[0]})`)
  await fold(connection, plans[0])
  return plans[0]
}

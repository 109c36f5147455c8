import type { DuckDBType } from '@duckdb/node-api'
import { fromFailure, SluiceError, toFailure } from '../../contract/errors.ts'
import { ONLY_OURS, refusal } from '../cluster/query/dialect/value.ts'
import { quoteText } from '../query/sql.ts'
import { type Frame, noColumn } from './frame.ts'
import type { Scope } from './scope.ts'

const LEAD = 'SELECT '
const FOREIGN_PARTS: Record<string, string> = {
  SUBQUERY: 'a query. Use a join, or the SQL editor',
  WINDOW: 'a window function. Use Previous row, Group with its rows kept, or the SQL editor',
  STAR: 'a * or COLUMNS',
  POSITIONAL_REFERENCE: 'a column’s number',
  PARAMETER: 'a parameter',
}
/** Words for the present time that DuckDB does not list as changing. */
const CLOCK_WORDS = /^(current_(date|time|timestamp|localtime|localtimestamp)|localtime|localtimestamp|ago)$/i

interface Node {
  class?: string
  function_name?: string
  column_names?: string[]
  arguments?: unknown[]
  query_location?: number
}

interface Parsed {
  error_message?: string
  position?: string
  statements?: { node: { select_list?: Node[] } }[]
}

function nodesIn(tree: unknown): Node[] {
  return typeof tree === 'object' && tree ? [tree, ...Object.values(tree).flatMap(nodesIn)] : []
}

async function parse(scope: Scope, query: string): Promise<Parsed> {
  return JSON.parse(String((await scope.ask([], `SELECT json_serialize_sql(${quoteText(query)})`))[0][0]))
}

/** DuckDB counts a node's place in bytes. */
function placeOf(expression: string, { query_location = 0 }: Node): number {
  return Buffer.from(expression).toString('utf8', 0, Math.max(0, query_location - LEAD.length)).length
}

/** By DuckDB's own parser: the text must be one value, worked out from one row, and the same at every run. */
async function checkSyntax(scope: Scope, frame: Frame, expression: string): Promise<Node[]> {
  const alone = await parse(scope, LEAD + expression)
  if (alone.error_message) {
    const position = placeOf(expression, { query_location: Number(alone.position ?? 0) })
    throw new SluiceError('usage', `The expression is not SQL: ${alone.error_message}.`, { position })
  }
  // What parses both by itself and in brackets can close none of ours.
  const { statements } = await parse(scope, `${LEAD}(${expression}\n)`)
  if (statements?.length !== 1 || alone.statements![0]?.node.select_list?.length !== 1)
    throw new SluiceError(
      'usage',
      'The expression must be a single value, with no name, clause or semicolon after it.',
    )
  const changing = await scope.ask(
    [],
    "SELECT function_name FROM duckdb_functions() WHERE stability != 'CONSISTENT' AND function_name != 'error'",
  )
  const own = new Set(frame.columns.map(({ name }) => name.toLowerCase()))
  const nodes = nodesIn([alone.statements![0].node.select_list, statements[0].node.select_list])
  for (const node of nodes) {
    const position = placeOf(expression, node)
    if (Object.hasOwn(FOREIGN_PARTS, node.class ?? ''))
      throw new SluiceError(
        'usage',
        `An expression sees one row, so it cannot hold ${FOREIGN_PARTS[node.class!]}.`,
        { position },
      )
    if (ONLY_OURS.includes(node.function_name ?? '') && scope.isOnCluster(frame))
      throw refusal(node.function_name!)
    const word = node.function_name ?? node.column_names?.find((name) => !own.has(name.toLowerCase())) ?? ''
    const isAgeToday = word === 'age' && node.arguments?.length === 1
    if (
      CLOCK_WORDS.test(word) ||
      isAgeToday ||
      (node.function_name && changing.some(([name]) => name === word))
    ) {
      throw new SluiceError('usage', `${word} differs from run to run, so the step could not be replayed.`, {
        advice: 'Write the value itself. For random rows, use Sample.',
        position,
      })
    }
  }
  return nodes
}

/** A user's expression, fit to stand in a query of the frame. */
export async function checkedExpression(
  scope: Scope,
  frame: Frame,
  expression: string,
): Promise<{ sql: string; type: DuckDBType }> {
  if (!expression.trim()) throw new SluiceError('usage', 'The expression is empty.')
  const nodes = await checkSyntax(scope, frame, expression)
  const sql = `(${expression}${expression.includes('--') ? '\n' : ''})`
  const visible = `(SELECT ${frame.columns.map((column) => column.sql).join(', ')} FROM ${frame.name})`
  try {
    // A condition takes no aggregate and no unnest, either of which would change the rows.
    const [{ type }] = await scope.schema([frame], `SELECT ${sql} FROM ${visible} WHERE ${sql} IS NULL`)
    return { sql, type }
  } catch (error) {
    const message = toFailure(error).message.replace(/^\w+ Error: /, '')
    const unknown = /^Referenced column "?(.*?)"? (was )?not found/.exec(message)?.[1]
    if (unknown === undefined) {
      const isOverRows = /^WHERE clause cannot|UNNEST not supported|must appear in the GROUP BY/.test(message)
      throw new SluiceError(
        'usage',
        isOverRows
          ? 'An expression sees one row, so it cannot sum up or unnest. Those are steps of their own.'
          : message,
      )
    }
    const node = nodes.find(({ column_names }) => column_names?.includes(unknown))
    throw fromFailure({ ...noColumn(frame, unknown).failure, position: node && placeOf(expression, node) })
  }
}

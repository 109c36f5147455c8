import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { isNumeric } from '../contract/columns.ts'
import { SluiceError, toFailure } from '../contract/errors.ts'
import type { OutputFormat } from '../contract/recipe.ts'
import { placeOf, type Query } from '../contract/sql.ts'
import { BoundQuery } from '../engine/sql/bound-query.ts'
import { streamCells, streamLines } from '../engine/sql/lines.ts'
import type { Resolve } from '../engine/steps/shaper.ts'
import { counted } from '../engine/text/words.ts'
import { CommandWorkspace } from '../engine/workspace/for-command.ts'
import { workspaceHome } from '../engine/workspace/home.ts'
import { clusterOf, type InputFlags } from './inputs.ts'
import { namedTables } from './sql-tables.ts'
import {
  alignedLines,
  printable,
  printData,
  printNotices,
  reportSetAside,
  say,
  terminalMeter,
  withCleanUp,
} from './terminal.ts'

interface SqlFlags extends InputFlags {
  format?: OutputFormat | 'table'
  output?: string
  force?: boolean
}

/** Of a long line, so many characters are shown on each side of an error. */
const AROUND_ERROR = 50

async function write(output: Uint8Array | string): Promise<void> {
  if (!printData(output)) await once(process.stdout, 'drain')
}

/** A column is as wide as the widest value so far, since the rows are printed as they come. */
async function printTable(query: BoundQuery): Promise<void> {
  const names = query.columns.map(({ name }) => name)
  let widths = names.map((name) => printable(name).length)
  let count = 0
  await streamCells(query, (rows, types) => {
    if (count > 0 && rows.length === 0) return Promise.resolve()
    const cells = rows.map((row) => row.map((cell) => printable(cell ?? 'NULL')))
    widths = widths.map((width, place) =>
      cells.reduce((most, row) => Math.max(most, row[place].length), width),
    )
    const left = types.flatMap((type, place) => (isNumeric(type) ? [] : place))
    const lines = alignedLines([names, widths.map((width) => '-'.repeat(width)), ...cells], left)
    const shown = lines.slice(count > 0 ? 2 : 0)
    count += rows.length
    return write(`${shown.join('\n')}\n`)
  })
  say(counted(count, 'row'))
}

/** A cluster's result comes here as a table, and is printed from that. */
const answerOf = (query: Query): Query => ({
  name: query.name,
  sql: 'FROM answer',
  tables: [{ name: 'answer', source: { path: '', query } }],
})

async function printResult(query: Query, format: SqlFlags['format'] = 'table'): Promise<void> {
  if (format !== 'table' && format !== 'csv' && format !== 'tsv' && format !== 'jsonl')
    throw new SluiceError('usage', `${format} is written only to a file.`, { advice: 'Name one with -o.' })
  const workspace = new CommandWorkspace(workspaceHome())
  const resolve: Resolve = async ({ source, read = {} }) => {
    const { dataset } = await workspace.read(source, read, terminalMeter())
    printNotices(dataset.notices)
    reportSetAside(dataset)
    return dataset
  }
  await withCleanUp(
    async () => {
      using bound = await BoundQuery.open(
        query.cluster ? answerOf(query) : query,
        resolve,
        workspace.newFolder(),
      )
      await (format === 'table' ? printTable(bound) : streamLines(bound, format, write))
    },
    () => workspace.clear(),
  )
}

/** Shows the line that an error is in, with a caret under its place. */
function pointAt(sql: string, error: unknown): unknown {
  const { kind, message, advice, position } = toFailure(error)
  if (position === undefined) return error
  const { line, column } = placeOf(sql, position)
  const characters = [...sql.split('\n')[line - 1].replace(/\s/g, ' ')]
  const from = Math.max(0, column - 1 - AROUND_ERROR)
  const before = printable(characters.slice(from, column - 1).join(''))
  say(
    `  ${characters
      .slice(from, column + AROUND_ERROR)
      .join('')
      .trimEnd()}`,
  )
  // These take two cells of a terminal, and a mark that combines takes none.
  const cells = before
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{EPres}]/gu, '..')
    .replace(/\p{M}/gu, '')
  say(`  ${' '.repeat([...cells].length)}^`)
  return new SluiceError(kind, `Line ${line}, column ${column}: ${message}`, { advice })
}

export async function sqlCommand(given: string, inputs: string[], flags: SqlFlags): Promise<void> {
  const sql = given === '-' ? await text(process.stdin) : given
  const query = { name: 'result', sql, tables: await namedTables(inputs, flags), ...clusterOf(flags) }
  const { format, output, force } = flags
  const explain = (error: unknown): unknown => pointAt(sql, error)
  if (output === undefined) return printResult(query, format).catch((error) => Promise.reject(explain(error)))
  if (format === 'table') throw new SluiceError('usage', 'The format table is only for the terminal.')
  const [{ outputOf }, { runAloud }] = await Promise.all([
    import('./output-options.ts'),
    import('./run-aloud.ts'),
  ])
  const recipe = { source: { path: '', query }, output: outputOf({ output, format, force }) }
  return runAloud({ path: '', recipe }, { replace: force, isNamed: true }, explain, flags)
}

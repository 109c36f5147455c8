import type { Notice } from '../../../contract/dataset.ts'
import { SluiceError } from '../../../contract/errors.ts'
import type { ImportSettings, SourceColumn } from '../../../contract/feeds/import.ts'
import type { RunContext } from '../../feeds/kind.ts'
import { narrowed, type Selection } from '../selection.ts'
import { openSession } from '../session.ts'
import { type Reader, writeParquet } from '../to-parquet.ts'
import { countMarks } from './census.ts'
import { firstFloor, fromFloor } from './check-column.ts'
import type { Batch } from './increment.ts'
import { columnNamed, openSource, orderedColumn, type Source } from './source.ts'
import { splitConditions } from './split.ts'
import { checkSameColumns, START_OVER, type State } from './state.ts'

interface Plan {
  /** With the types of the rows that are there. */
  columns: SourceColumn[]
  key: string[]
  check?: SourceColumn
  floor?: string
}

/** Fails for settings that do not fit the source, or the rows that are there. */
export function planRead(source: Source, { incremental, split }: ImportSettings, before?: State): Plan {
  if (before) checkSameColumns(before.columns, source.columns)
  const columns = before?.columns ?? source.columns
  if (split) orderedColumn(columns, split.column, 'split column')
  if (!incremental) return { columns, key: [] }
  const check = orderedColumn(columns, incremental.checkColumn, 'check column')
  const key = before?.key ?? incremental.key ?? source.primaryKey
  for (const name of key) columnNamed(columns, name, 'key column')
  if (incremental.mode === 'merge' && key.length === 0)
    throw new SluiceError('usage', 'A merge needs a key, and the source has no primary key.', {
      advice: 'Choose the key’s columns.',
    })
  return { columns, key, check, floor: before?.floor ?? firstFloor(check, incremental) }
}

/** A table that was emptied and filled again would otherwise look as if nothing new had come. */
async function checkNotRewound(
  { session, selection }: Reader,
  { last }: State,
  check: SourceColumn,
): Promise<void> {
  for await (const { count } of session.read([check], { ...selection, limit: 1 })) {
    if (count === 0) continue
    throw new SluiceError(
      'changed',
      `The table has rows, but none near the last value of ${check.name}, ${last}.`,
      {
        advice: `It may have been filled anew. ${START_OVER}`,
      },
    )
  }
}

export async function readBatch(
  settings: ImportSettings,
  { secrets, signal, meter, report }: RunContext,
  file: string,
  before?: State,
): Promise<Batch & { notices: Notice[] }> {
  const { server, split, table, incremental } = settings
  await using sessions = new AsyncDisposableStack()
  const first = sessions.use(await openSession(server, secrets, signal))
  const source = await openSource(first, settings)
  const { columns, key, check, floor } = planRead(source, settings, before)
  const from = (start?: string): Selection =>
    narrowed(source.selection, check && fromFloor(first.kind, check, start))
  const selection = from(floor)
  const marks =
    check && before?.floor !== undefined
      ? await countMarks(
          first,
          from(firstFloor(check, incremental!)),
          check,
          before.floor,
          before.census?.marks,
        )
      : []

  const notices: Notice[] = []
  const isSplit = split && split.readers > 1 && first.kind !== 'sqlite'
  const conditions = isSplit
    ? await splitConditions(first, selection, columnNamed(columns, split.column, 'split column'), split)
    : []
  const snapshot = conditions.length > 0 ? await first.shareSnapshot?.() : undefined
  const readers: Reader[] = [{ session: first, selection: narrowed(selection, conditions[0]) }]
  for (const condition of conditions.slice(1)) {
    const session = sessions.use(await openSession(server, secrets, signal, snapshot))
    readers.push({ session, selection: narrowed(selection, condition) })
  }
  const isOneMoment = readers.length === 1 || snapshot !== undefined
  if (!isOneMoment) {
    const message = `${first.product} has no snapshot for readers to share. A row whose ${split!.column} changes during the run may be read twice or not at all.`
    notices.push({ level: 'info', message })
  }

  const listed = table && !selection.where ? await first.tables() : []
  const written = await writeParquet(readers, columns, file, {
    meter,
    expectedRows: listed.find(
      ({ schema, name }) => name === table!.name && schema === (table!.schema ?? schema),
    )?.rows,
    onRows: (rows) => check || report({ rows }),
    onMisfit(words) {
      if (before)
        throw new SluiceError('changed', `${words}, and the rows that are there have that type.`, {
          advice: START_OVER,
        })
    },
  })
  // The latest rows may well cease to meet a condition.
  if (before?.last !== undefined && written.rowCount === 0 && table && !source.selection.where)
    await checkNotRewound({ session: first, selection: source.selection }, before, check!)
  const isKeyUnique =
    isOneMoment && source.primaryKey.length > 0 && source.primaryKey.every((name) => key.includes(name))
  return { ...written, file, key, isKeyUnique, floor, marks, notices: [...notices, ...written.notices] }
}

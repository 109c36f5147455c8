import { join } from 'node:path'
import type { Column } from '../../contract/columns.ts'
import type { Notice } from '../../contract/dataset.ts'
import { fromFailure } from '../../contract/errors.ts'
import { type Shape, type Step, STEP_LABELS, type StepFacts, type TableRef } from '../../contract/steps.ts'
import { distinctNames } from '../columns/names.ts'
import { copyToParquet } from '../export/write-parquet.ts'
import { sourceName, type StoredTable } from '../ingest/table.ts'
import type { Meter } from '../jobs/meter.ts'
import { queryMegabytes } from '../profile/profiler.ts'
import { Database, JOB_MEGABYTES } from '../query/database.ts'
import { Memo } from '../query/memo.ts'
import type { Relation } from '../query/relation.ts'
import { type RowSet, rowSetOf } from '../query/row-set.ts'
import { Stash } from '../query/stash.ts'
import { type Compilation, compile, type Compiled, stepFailure } from './compile.ts'
import { finalSelect, type Frame, toRun, toShow } from './frame.ts'
import { relationOf } from './result.ts'
import { Scope, type Tools } from './scope.ts'

const REMEMBERED_ANSWERS = 2000

/** For the steps of a job or a command. More makes a sort that spills no quicker. */
export const jobMegabytes = (): number => Math.min(queryMegabytes(), 2 * JOB_MEGABYTES)

/** Gives the stored table of a reference's source and read options. Its steps are the shaper's business. */
export type Resolve = (table: TableRef) => Promise<StoredTable>

export interface ShapedTable {
  /** Its `rows` count the result's. It keeps the source's folder, with its listings, and its notices. */
  table: StoredTable
  /** Each has the columns `code` and `value`. The names differ from each other. */
  codeTables: { column: string; table: StoredTable }[]
  /** Each names its step. */
  notices: Notice[]
}

/** A table under its source names, whatever the window calls its columns. */
export function asRead<Table extends StoredTable>(table: Table): Table {
  return { ...table, columns: table.columns.map((column) => ({ ...column, name: column.sourceName })) }
}

const columnsOf = ({ columns }: Frame): Column[] =>
  columns.map(({ name, type }) => ({
    name,
    sourceName: name,
    type,
    reason: '',
    examples: [],
    missingMarkers: [],
  }))

function tableAt(path: string, source: StoredTable, frame: Frame, kept: number): StoredTable {
  const layout = { format: 'parquet' as const, compression: [], settings: {} }
  return {
    ...source,
    layout,
    columns: columnsOf(frame),
    inPlace: path,
    rows: { read: kept, kept, setAside: 0 },
  }
}

/** Applies steps to tables. Steps hold users' SQL, so its database reaches only those tables and its own folder. */
export class Shaper {
  readonly database: Database
  private readonly stash: Stash
  private readonly memo = new Memo(REMEMBERED_ANSWERS)
  private readonly resolve: Resolve

  private constructor(database: Database, folder: string, resolve: Resolve) {
    this.database = database
    this.stash = new Stash(database, folder)
    this.resolve = resolve
  }

  /** `folder` is for its temporary files. The caller clears it after `close`. */
  static async open(folder: string, megabytes: number, resolve: Resolve): Promise<Shaper> {
    return new Shaper(
      await Database.open(join(folder, 'steps-spill'), megabytes, { folders: [folder] }),
      folder,
      resolve,
    )
  }

  async shape(table: StoredTable, steps: Step[], signal?: AbortSignal): Promise<Shape> {
    const { stages, failure } = await this.compile({ table, steps }, signal)
    return {
      columns: stages.slice(1).map(({ frame }) => columnsOf(frame)),
      failure,
      sql: toShow(stages.at(-1)!.frame),
    }
  }

  /** Of the last step. */
  async facts(table: StoredTable, steps: Step[], signal?: AbortSignal): Promise<StepFacts> {
    const { frame, notices } = (await this.stages({ table, steps }, signal)).at(-1)!
    const rows = await this.atStep(steps, steps.length - 1, () => this.scope(signal).rowCount(frame))
    return { rows, notices: await this.atStep(steps, steps.length - 1, notices) }
  }

  /** `untouched` gives the table's name for each column that has exactly the table's values. */
  async result(
    compilation: Compilation,
    signal?: AbortSignal,
  ): Promise<{ relation: Relation; untouched: Map<string, string> }> {
    const { frame } = (await this.stages(compilation, signal)).at(-1)!
    return { relation: await relationOf(this.scope(signal), frame), untouched: frame.untouched }
  }

  async rows(table: StoredTable, steps: Step[], signal?: AbortSignal): Promise<RowSet> {
    return rowSetOf(this.database, (await this.result({ table, steps }, signal)).relation, undefined, signal)
  }

  /** The query, for this shaper's database, that gives the result under its names and in its order. */
  async query(table: StoredTable, steps: Step[], signal?: AbortSignal): Promise<string> {
    const { frame } = (await this.stages({ table, steps, isOnePass: true }, signal)).at(-1)!
    return toRun(frame.parts, finalSelect(frame, true))
  }

  /** The table that `write` would give, with no rows. */
  async outline(table: StoredTable, steps: Step[], signal?: AbortSignal): Promise<StoredTable> {
    const { frame } = (await this.stages({ table, steps, isOnePass: true }, signal)).at(-1)!
    const select = toRun(frame.parts, `${finalSelect(frame)} LIMIT 0`)
    return tableAt(
      (await this.stash.table(`outline ${frame.key}`, () => select, signal)).path,
      table,
      frame,
      0,
    )
  }

  /** Writes the result as Parquet, in the shaper's folder. */
  async write(table: StoredTable, steps: Step[], meter: Meter): Promise<ShapedTable> {
    meter.advance('Preparing the steps', 0, 0, 0)
    const stages = await this.stages({ table, steps, isOnePass: true })
    const notices: Notice[] = []
    for (const [index, step] of steps.entries()) {
      const found = await this.atStep(steps, index, stages[index + 1].notices)
      notices.push(
        ...found.map((notice) => ({
          ...notice,
          message: `Step ${index + 1} (${STEP_LABELS[step.kind]}): ${notice.message}`,
        })),
      )
    }
    const stored = async (frame: Frame, select: string): Promise<StoredTable> => {
      const path = this.stash.newPath()
      const expected = frame.rowCount ?? table.rows.kept
      const kept = await copyToParquet(
        this.database,
        toRun(frame.parts, select),
        expected,
        'zstd',
        path,
        meter,
        { stage: 'Applying the steps' },
      )
      return tableAt(path, table, frame, kept)
    }
    const { frame } = stages.at(-1)!
    const names = distinctNames(frame.codeTables.map(({ column }) => column))
    const codeTables = []
    for (const [index, { codes }] of frame.codeTables.entries())
      codeTables.push({
        column: names[index],
        table: await stored(codes, `FROM ${codes.name} ORDER BY code`),
      })
    const result = await stored(frame, finalSelect(frame, true)).catch(async (error) => {
      // An expression may fail on a row, and counting finds the first step at which one does.
      for (const [index, { frame: each }] of stages.slice(1).entries())
        await this.atStep(steps, index, () => this.scope().rowCount(each))
      throw error
    })
    return { table: result, codeTables, notices }
  }

  close(): void {
    this.database.close()
  }

  private atStep<Result>(steps: Step[], index: number, work: () => Promise<Result>): Promise<Result> {
    return work().catch((error) =>
      Promise.reject(index < 0 ? error : fromFailure(stepFailure(error, index, steps[index]))),
    )
  }

  private scope(signal?: AbortSignal): Scope {
    return new Scope(this.tools(signal), 'result')
  }

  private tools(signal?: AbortSignal): Tools {
    const frameOf: Tools['frameOf'] = async (other, prefix) => {
      const table = asRead(await this.resolve(other))
      const { stages, failure } = await this.compile({ table, steps: other.steps ?? [], prefix }, signal)
      if (failure)
        throw fromFailure({
          ...failure,
          message: `In ${sourceName(other.source)}: ${failure.message}`,
          position: undefined,
        })
      return stages.at(-1)!.frame
    }
    return { stash: this.stash, memo: this.memo, signal, frameOf }
  }

  private async compile(compilation: Compilation, signal?: AbortSignal): Promise<Compiled> {
    const { folder, inPlace } = compilation.table
    await this.database.allow({ folders: [folder], files: inPlace ? [inPlace] : [] })
    return compile(this.tools(signal), compilation)
  }

  private async stages(compilation: Compilation, signal?: AbortSignal): Promise<Compiled['stages']> {
    const { stages, failure } = await this.compile(compilation, signal)
    if (failure) throw fromFailure(failure)
    return stages
  }
}

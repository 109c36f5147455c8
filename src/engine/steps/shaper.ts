import { join } from 'node:path'
import type { Column } from '../../contract/columns.ts'
import type { Notice } from '../../contract/dataset.ts'
import { fromFailure } from '../../contract/errors.ts'
import { type Shape, type Step, STEP_LABELS, type StepFacts, type TableRef } from '../../contract/steps.ts'
import type { Clusters } from '../cluster/query/clusters.ts'
import { type ClusterParts, notOnThisComputer, outlineOf } from '../cluster/table.ts'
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
    stamp: undefined,
    onCluster: undefined,
    rows: { read: kept, kept, setAside: 0 },
  }
}

const asOutline = (table: StoredTable): StoredTable =>
  table.onCluster
    ? { ...table, onCluster: undefined, inPlace: outlineOf(table), rows: { read: 0, kept: 0, setAside: 0 } }
    : table

/** Applies steps to tables. Steps hold users' SQL, so its database reaches only those tables and its own folder. */
export class Shaper {
  readonly database: Database
  readonly stash: Stash
  private readonly memo = new Memo(REMEMBERED_ANSWERS)
  private readonly resolve: Resolve

  private constructor(database: Database, folder: string, resolve: Resolve) {
    this.database = database
    this.stash = new Stash(database, folder)
    this.resolve = resolve
  }

  /** `folder` is for its temporary files. The caller clears it after `close`. */
  static async open(
    folder: string,
    megabytes: number,
    resolve: Resolve,
    clusters?: Clusters,
  ): Promise<Shaper> {
    return new Shaper(
      await Database.open(join(folder, 'steps-spill'), megabytes, { folders: [folder] }, clusters),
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
    return this.resultOf(frame)
  }

  /** The table that `write` would give, with no rows. */
  async outline(table: StoredTable, steps: Step[], signal?: AbortSignal): Promise<StoredTable> {
    const { frame } = (await this.stages({ table, steps, isOnePass: true }, signal)).at(-1)!
    const select = toRun(frame.parts, `${finalSelect(frame)} LIMIT 0`)
    const { path } = await this.stash.table(`outline ${frame.key}`, () => select, signal)
    return tableAt(this.database.clusters?.schemaFileOf(path) ?? path, table, frame, 0)
  }

  /** Spark's query for the result of a table on a cluster, under its names and in its order. */
  async sparkQuery(table: StoredTable, steps: Step[], signal?: AbortSignal): Promise<string> {
    const query = await this.query(table, steps, signal)
    return (await this.database.clusters!.runner()).sparkQuery(this.database, query, signal)
  }

  /** Writes the result as Parquet, in the shaper's folder. */
  write(table: StoredTable, steps: Step[], meter: Meter): Promise<ShapedTable> {
    return this.written(table, steps, meter, undefined, (query, path, expected) =>
      this.database.isRemote(query)
        ? this.database.copy(query, path)
        : copyToParquet(this.database, query, expected, 'zstd', path, meter, { stage: 'Applying the steps' }),
    )
  }

  /** Writes the result as ordered parts in a new `folder` on the table's cluster. The table given is their outline. */
  async writeOnCluster(
    table: StoredTable,
    steps: Step[],
    folder: string,
    meter: Meter,
    signal?: AbortSignal,
  ): Promise<ShapedTable & { parts: ClusterParts }> {
    let parts!: ClusterParts
    const shaped = await this.written(table, steps, meter, signal, async (query, path, _, isResult) => {
      if (!isResult) return this.database.copy(query, path, signal)
      meter.advance('Applying the steps', 0, 0, 0)
      parts = await (await this.database.clusters!.runner()).write(this.database, query, folder, path, signal)
      return parts.parts.reduce((sum, { rows }) => sum + rows, 0)
    })
    return { ...shaped, parts }
  }

  /** `copy` writes the result or a code table, and gives the number of its rows. */
  private async written(
    table: StoredTable,
    steps: Step[],
    meter: Meter,
    signal: AbortSignal | undefined,
    copy: (query: string, path: string, expectedRows: number, isResult: boolean) => Promise<number>,
  ): Promise<ShapedTable> {
    meter.advance('Preparing the steps', 0, 0, 0)
    const stages = await this.stages({ table, steps, isOnePass: true }, signal)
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
    const stored = async (frame: Frame, query: string, isResult = false): Promise<StoredTable> => {
      const path = this.stash.newPath()
      return tableAt(path, table, frame, await copy(query, path, frame.rowCount ?? table.rows.kept, isResult))
    }
    const { frame } = stages.at(-1)!
    const names = distinctNames(frame.codeTables.map(({ column }) => column))
    const codeTables = []
    for (const [index, { codes }] of frame.codeTables.entries())
      codeTables.push({
        column: names[index],
        table: await stored(codes, toRun(codes.parts, `FROM ${codes.name} ORDER BY code`)),
      })
    const result = await stored(frame, this.resultOf(frame), true).catch(async (error) => {
      // An expression may fail on a row, and counting finds the first step at which one does.
      for (const [index, { frame: each }] of stages.slice(1).entries())
        await this.atStep(steps, index, () => this.scope(signal).rowCount(each))
      throw error
    })
    return { table: result, codeTables, notices }
  }

  close(): void {
    this.database.close()
  }

  /** Spark's scans keep no order. */
  private resultOf(frame: Frame): string {
    return toRun(frame.parts, finalSelect(frame, !this.scope().isOnCluster(frame)))
  }

  private atStep<Result>(steps: Step[], index: number, work: () => Promise<Result>): Promise<Result> {
    return work().catch((error) =>
      Promise.reject(index < 0 ? error : fromFailure(stepFailure(error, index, steps[index]))),
    )
  }

  private scope(signal?: AbortSignal): Scope {
    return new Scope(this.tools(signal), 'result')
  }

  private tools(signal?: AbortSignal, isRehearsal = false): Tools {
    const frameOf: Tools['frameOf'] = async (other, prefix) => {
      const table = asRead(await this.resolve(other))
      const { stages, failure } = await this.compile(
        { table, steps: other.steps ?? [], prefix },
        signal,
        isRehearsal,
      )
      if (failure)
        throw fromFailure({
          ...failure,
          message: `In ${sourceName(other.source)}: ${failure.message}`,
          position: undefined,
        })
      return stages.at(-1)!.frame
    }
    return { stash: this.stash, memo: this.memo, signal, frameOf, isRehearsal }
  }

  private async compile(
    compilation: Compilation,
    signal?: AbortSignal,
    isRehearsal = false,
  ): Promise<Compiled> {
    const { clusters } = this.database
    if (compilation.table.onCluster && !clusters) throw notOnThisComputer(compilation.table.onCluster)
    clusters?.mount(compilation.table)
    const table = isRehearsal ? asOutline(compilation.table) : compilation.table
    const { folder, inPlace } = table
    await this.database.allow({ folders: [folder], files: inPlace ? [inPlace] : [] })
    return compile(this.tools(signal, isRehearsal), { ...compilation, table })
  }

  private async stages(compilation: Compilation, signal?: AbortSignal): Promise<Compiled['stages']> {
    // Some steps ask about their rows. With none, a later step that Spark cannot run is found before any job starts.
    const rehearsed =
      compilation.table.onCluster && (await this.compile({ ...compilation, where: undefined }, signal, true))
    if (rehearsed?.failure?.kind === 'unsupported') throw fromFailure(rehearsed.failure)
    const { stages, failure } = await this.compile(compilation, signal)
    if (failure) throw fromFailure(failure)
    return stages
  }
}

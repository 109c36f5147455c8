import { hash } from 'node:crypto'
import type { DuckDBType, DuckDBValue } from '@duckdb/node-api'
import type { Notice } from '../../contract/dataset.ts'
import { SluiceError } from '../../contract/errors.ts'
import { LIMITS } from '../../contract/limits.ts'
import type { TableRef } from '../../contract/steps.ts'
import { tooManyColumns } from '../columns/limit.ts'
import { distinctNames } from '../columns/names.ts'
import { columnType } from '../formats/parquet/describe.ts'
import type { Memo } from '../query/memo.ts'
import { quoteName } from '../query/sql.ts'
import type { Stash } from '../query/stash.ts'
import { counted } from '../text/words.ts'
import {
  columnFault,
  type Frame,
  freeNames,
  hiddenNames,
  named,
  orderOf,
  OTHER_ROWS,
  type Part,
  toRun,
} from './frame.ts'

/** What all steps of one request work with. */
export interface Tools {
  stash: Stash
  memo: Memo
  signal?: AbortSignal
  /** The tables are only outlines of those on a cluster, for finding a step that Spark cannot run. */
  isRehearsal?: boolean
  /** The result of another table's steps. The names of its parts start with `prefix`. */
  frameOf(table: TableRef, prefix: string): Promise<Frame>
}

export type Change = Partial<Omit<Frame, 'name' | 'parts' | 'key' | 'columns'>> & {
  /** Names a part that only helps the step. */
  helper?: string
}

/** Every query builds a joined table's index anew, which for one this long is no longer quick. */
export const isLarge = (rowCount: number): boolean => rowCount > 2_000_000

/** DuckDB takes time by the square of the length of a `REPLACE`. Past this, every column is named. */
const MAX_REPLACED = 20

const partsOf = (frames: Frame[]): Part[] => [
  ...new Map(frames.flatMap(({ parts }) => parts.map((part) => [part.name, part] as const))).values(),
]

const keyOf = (frames: Frame[], select: string): string =>
  hash('sha256', frames.map(({ key }) => key) + select)

function inOrder(frame: Frame): string {
  const order = orderOf(frame)
  return `FROM ${frame.name}${order && ` ORDER BY ${order}`}`
}

/** Refuses names that SQL could not tell apart. */
export function checkNames(names: string[], hidden: string[]): void {
  if (names.length > LIMITS.columns) throw tooManyColumns()
  const seen = new Set(hidden.map((name) => name.toLowerCase()))
  for (const name of names) {
    if (!name.trim() || name.includes('\0')) throw new SluiceError('usage', 'A column needs a name.')
    if (seen.has(name.toLowerCase()))
      throw columnFault(name, `The name ${name} is taken.`, 'Choose another name.')
    seen.add(name.toLowerCase())
  }
}

/** One step at work: it makes frames, asks about their rows, and leaves notices. */
export class Scope {
  readonly tools: Tools
  readonly name: string
  /** Each takes a query, so they are worked out only if someone reads them. */
  readonly notices: (() => Promise<Notice[]>)[] = []
  private readonly comment?: string
  private readonly partNames: string[] = []

  constructor(tools: Tools, name: string, comment?: string) {
    this.tools = tools
    this.name = name
    this.comment = comment
  }

  remember<Answer>(frames: Frame[], about: string, work: () => Promise<Answer>): Promise<Answer> {
    return this.tools.memo.get(keyOf(frames, about), work, this.tools.signal)
  }

  ask(frames: Frame[], select: string): Promise<DuckDBValue[][]> {
    const { stash, signal } = this.tools
    return this.remember(frames, select, () => stash.database.rows(toRun(partsOf(frames), select), signal))
  }

  async count(frames: Frame[], from: string): Promise<number> {
    return Number((await this.ask(frames, `SELECT count(*) FROM ${from}`))[0][0])
  }

  async rowCount(frame: Frame): Promise<number> {
    return frame.rowCount ?? this.count([frame], frame.name)
  }

  /** A query's columns, found without running it. */
  schema(frames: Frame[], select: string): Promise<{ name: string; type: DuckDBType }[]> {
    return this.remember(frames, `schema ${select}`, () =>
      this.tools.stash.database.columns(toRun(partsOf(frames), `FROM (${select}\n)`)),
    )
  }

  isOnCluster({ parts }: Pick<Frame, 'parts'>): boolean {
    return this.tools.isRehearsal || parts.some(({ select }) => this.tools.stash.database.isRemote(select))
  }

  /** Fails if Spark cannot give the frame's rows in their order. It starts no job. */
  private checkForSpark(frame: Frame): Promise<void> {
    const { database } = this.tools.stash
    return this.remember([frame], 'for Spark', async () =>
      (await database.clusters!.runner()).check(database, toRun(frame.parts, inOrder(frame))),
    )
  }

  /** The frame that `select` gives. It has the first of the frames' rows and order, unless `change` says otherwise. */
  async derive(frames: Frame[], select: string, { helper, ...change }: Change = {}): Promise<Frame> {
    this.partNames.push(helper ? `${this.name}_${helper}` : this.name)
    const name = distinctNames(this.partNames).at(-1)!
    const comment = helper ? undefined : this.comment
    const frame = {
      ...frames[0],
      name,
      parts: [...partsOf(frames), { name, select, comment }],
      key: keyOf(frames, select),
      ...change,
    }
    frame.isInOrder &&= frames.length === 1 && !frame.isCostly && !change.sortKeys
    const hidden = new Set(hiddenNames(frame))
    const columns = (await this.schema(frames, select))
      .filter((column) => !hidden.has(column.name))
      .map((column) => ({
        name: column.name,
        sql: quoteName(column.name),
        type: columnType(column.type),
        stored: column.type,
      }))
    if (columns.length === 0) throw new SluiceError('usage', 'No column is left.')
    if (columns.length > LIMITS.columns && !helper) throw tooManyColumns()
    if (this.isOnCluster(frame)) await this.checkForSpark({ ...frame, columns })
    return { ...frame, columns }
  }

  /** The same frame, worked out once and from then on read from a file. */
  async keep(frame: Frame): Promise<Frame> {
    const { stash, signal } = this.tools
    const { from, rowCount } = await stash.table(frame.key, () => toRun(frame.parts, inOrder(frame)), signal)
    const parts = frame.parts.with(-1, { ...frame.parts.at(-1)!, kept: `FROM ${from}` })
    return { ...frame, parts, rowCount, isCostly: false, isInOrder: true }
  }

  /** A table to look things up in, in no order. */
  async lookup(frames: Frame[], helper: string, select: string): Promise<Frame> {
    return this.keep(await this.derive(frames, select, { ...OTHER_ROWS, ids: [], sortKeys: [], helper }))
  }

  /** The frame's rows, numbered afresh in the order of `order`, and kept. */
  async numbered(frame: Frame, order = orderOf(frame), helper?: string): Promise<Frame> {
    const [name] = freeNames({ ...frame, ids: [], sortKeys: [] }, ['#row'])
    const number = `row_number() OVER (${order && `ORDER BY ${order}`}) - 1 AS ${quoteName(name)}`
    const select = `SELECT ${frame.columns.map(({ sql }) => sql).join(', ')}, ${number}\nFROM ${frame.name}`
    const kept = await this.keep(
      await this.derive([frame], select, { ids: [{ name }], sortKeys: [], isDense: true, helper }),
    )
    return { ...kept, ids: [{ name, span: kept.rowCount }] }
  }

  /** Each value takes the place of the column of its name, or else comes last. `joined` goes after `FROM`. */
  withColumns(
    frame: Frame,
    values: [name: string, sql: string][],
    joined?: { frames: Frame[]; sql: string },
    change?: Change,
  ): Promise<Frame> {
    const present = new Set(frame.columns.map(({ name }) => name))
    const [replaced, added] = [true, false].map((isPresent) =>
      values.filter(([name]) => present.has(name) === isPresent),
    )
    checkNames(
      replaced.map(([name]) => name),
      [],
    )
    checkNames([...present, ...added.map(([name]) => name)], hiddenNames(frame))
    const listed = (some: typeof values): string[] =>
      some.map(([name, sql]) => `${sql} AS ${quoteName(name)}`)
    const own = joined ? `${frame.name}.` : ''
    const byName = new Map(replaced)
    const all =
      replaced.length > MAX_REPLACED
        ? [...present, ...hiddenNames(frame)]
            .map((name) => named(byName.get(name) ?? own + quoteName(name), name))
            .join(', ')
        : `${own}*${replaced.length > 0 ? ` REPLACE (${listed(replaced).join(', ')})` : ''}`
    const untouched = new Map(frame.untouched)
    for (const [name] of replaced) untouched.delete(name)
    const select = `SELECT ${[all, ...listed(added)].join(', ')}\nFROM ${frame.name}${joined ? `\n${joined.sql}` : ''}`
    return this.derive([frame, ...(joined?.frames ?? [])], select, { untouched, ...change })
  }

  /** The same, with values from tables that match each row at most once. */
  async withLookup(
    frame: Frame,
    values: [name: string, sql: string][],
    tables: [table: Frame, on: string][],
  ): Promise<Frame> {
    const frames = tables.map(([table]) => table)
    const sql = tables.map(([{ name }, on]) => `LEFT JOIN ${name} ON ${on}`).join('\n')
    const isCostly =
      frame.isCostly || (await Promise.all(frames.map((table) => this.rowCount(table)))).some(isLarge)
    return this.withColumns(frame, values, { frames, sql }, { isCostly })
  }

  /** Tells how many rows `from` has, such as `3 values`, unless it has none. */
  tell(
    frames: Frame[],
    from: string,
    noun: string,
    words: (many: string) => string,
    level: Notice['level'] = 'info',
  ): void {
    this.notices.push(async () => {
      const count = await this.count(frames, from)
      return count > 0 ? [{ level, message: words(counted(count, noun)) }] : []
    })
  }
}

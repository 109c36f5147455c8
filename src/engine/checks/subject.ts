import { rm, writeFile } from 'node:fs/promises'
import type { DuckDBValue } from '@duckdb/node-api'
import type { Finding } from '../../contract/checks.ts'
import type { Column } from '../../contract/columns.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { ColumnOptions } from '../../contract/recipe.ts'
import type { ColumnProfile } from '../../contract/view.ts'
import { Relation } from '../query/relation.ts'
import { columnAt, quotePath } from '../query/sql.ts'
import type { Stash, Stashed } from '../query/stash.ts'
import type { StoredDataset } from '../workspace/stored-dataset.ts'

/** One query takes so many columns, since DuckDB holds a page of each in memory. */
const COLUMNS_AT_ONCE = 64
/** So many cells are fetched at a time, which bounds the memory and lets other requests in between. */
export const SLICE_CELLS = 1_000_000

export interface CheckedColumn extends Column {
  sql: string
}

/** Makes a table of lines of CSV that need no quotes. `columns` are such as `a: 'BIGINT'`. */
type AsTable = (columns: string, lines: string | AsyncIterable<string>) => Promise<string>

export function inBatches<Item>(items: Item[], size = COLUMNS_AT_ONCE): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  )
}

/** A dataset under check, with the means to query it until `signal` is aborted. */
export class Subject {
  readonly dataset: StoredDataset
  readonly stash: Stash
  /** The stored profile of a column, by source name. None is ever worked out for a check. */
  readonly profile: (sourceName: string) => ColumnProfile | undefined
  readonly signal: AbortSignal
  readonly from: string
  readonly rowCount: number
  /** Those that came from the files, without the ones that say which file. */
  readonly columns: CheckedColumn[]
  /** Those in which rows must agree to be duplicates. */
  readonly dataColumns: CheckedColumn[]
  private readonly all: CheckedColumn[]

  constructor(
    dataset: StoredDataset,
    stash: Stash,
    profile: Subject['profile'],
    signal = new AbortController().signal,
  ) {
    this.dataset = dataset
    this.stash = stash
    this.profile = profile
    this.signal = signal
    this.from = new Relation(dataset).from
    this.rowCount = dataset.rows.kept
    this.all = dataset.columns.map((column, index) => ({ ...column, sql: columnAt(index) }))
    // By their reason, since a file may have a `source_file` of its own.
    this.columns = this.all.filter(({ isAdded }) => !isAdded)
    this.dataColumns = this.all.filter(({ isAdded, isPartition }) => !isAdded || isPartition)
  }

  column(name: string, by: 'sourceName' | 'name' = 'sourceName'): CheckedColumn {
    const column = this.all.find((column) => column[by] === name)
    if (!column) throw new SluiceError('not-found', `There is no column ${name}.`)
    return column
  }

  /** For work on one column at a time. A short table's columns share a query, as setting one up then takes longest. */
  inGroups(columns: CheckedColumn[]): CheckedColumn[][] {
    return inBatches(columns, Math.min(COLUMNS_AT_ONCE, Math.ceil(SLICE_CELLS / (this.rowCount + 1))))
  }

  optionsOf({ sourceName }: Column): ColumnOptions {
    const { columns = {} } = this.dataset.options
    return Object.hasOwn(columns, sourceName) ? columns[sourceName] : {}
  }

  fixes({ sourceName }: Column, choices: [label: string, options: ColumnOptions][]): Finding['fixes'] {
    return choices.map(([label, options]) => ({ label, change: { columns: { [sourceName]: options } } }))
  }

  treatAsMissing(column: Column, values: string[]): [string, ColumnOptions] {
    return [
      'Treat as missing',
      { missing: [...new Set([...(this.optionsOf(column).missing ?? []), ...values])] },
    ]
  }

  rows(sql: string): Promise<DuckDBValue[][]> {
    return this.stash.database.rows(sql, this.signal)
  }

  /** The first row of a query, as numbers. */
  async numbers(sql: string): Promise<number[]> {
    return (await this.rows(sql))[0].map(Number)
  }

  /** A query's rows in a temporary file, which serves again for the same query. */
  stashed(query: string): Promise<Stashed> {
    return this.stashedAs(query, () => query)
  }

  /** `query` is called only if nothing is kept under `key`. With `asTable` it can hand values to the query. */
  async stashedAs(key: string, query: (asTable: AsTable) => Promise<string> | string): Promise<Stashed> {
    const path = this.stash.newPath()
    const asTable: AsTable = async (columns, lines) => {
      await writeFile(path, lines)
      return `read_csv(${quotePath(path)}, auto_detect = false, header = false, hive_partitioning = false, columns = {${columns}})`
    }
    try {
      return await this.stash.table(`${this.dataset.revision} ${key}`, () => query(asTable), this.signal)
    } finally {
      await rm(path, { force: true })
    }
  }
}

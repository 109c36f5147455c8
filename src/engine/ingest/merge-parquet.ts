import { type DuckDBType, DuckDBTypeId as Id } from '@duckdb/node-api'
import { isNested } from '../../contract/columns.ts'
import type { Notice } from '../../contract/dataset.ts'
import { LIMITS } from '../../contract/limits.ts'
import type { ReadOptions } from '../../contract/recipe.ts'
import { tooManyColumns } from '../columns/limit.ts'
import { commonType } from '../formats/parquet/common-type.ts'
import { columnType, describeParquet, parquetSchema } from '../formats/parquet/describe.ts'
import type { Database } from '../query/database.ts'
import { columnAt, quoteName, quoteText, readParquet, textForm } from '../query/sql.ts'
import { type FileColumn, fileColumns } from './file-columns.ts'
import { type FileFacts, listSchemas } from './file-facts.ts'
import type { ParquetInput } from './ingest-typed.ts'

const NO_TYPE = 'none'

export interface Merge {
  query: string
  facts: FileFacts
  notices: Notice[]
  /** The columns that the query gives as text, for their type to be decided from their values. */
  undecided: string[]
  /** Each has no `cast` if none serves all files. With these and `added`, some of the files make a part of the table. */
  columns: { key: string; name: string; cast?: string }[]
  added: FileColumn[]
}

interface Examined extends ParquetInput {
  place: number
  schema: { name: string; type: DuckDBType }[]
  rows: number
}

interface MergedColumn {
  name: string
  /** Absent if no cast serves all files. */
  type?: DuckDBType
  /** By their SQL. */
  declared: Map<string, DuckDBType>
}

function mergedColumns(files: Examined[]): Map<string, MergedColumn> {
  const columns = new Map<string, MergedColumn>()
  for (const { name, type } of files.flatMap(({ schema }) => schema)) {
    const column = columns.get(name.toLowerCase()) ?? { name, type, declared: new Map() }
    column.type &&= commonType(column.type, type)
    if (type.typeId !== Id.SQLNULL) column.declared.set(String(type), type)
    columns.set(name.toLowerCase(), column)
  }
  if (columns.size > LIMITS.columns) throw tooManyColumns()
  return columns
}

/** Files that follow each other with one schema. */
function runsOf(files: Examined[]): Examined[][] {
  const runs: Examined[][] = []
  for (const file of files) {
    if (runs.length > 0 && runs.at(-1)![0].schema === file.schema) runs.at(-1)!.push(file)
    else runs.push([file])
  }
  return runs
}

function selectRun(run: Examined[], { columns, added }: Pick<Merge, 'columns' | 'added'>): string {
  const [{ schema }] = run
  const places = new Map(schema.map(({ name }, place) => [name.toLowerCase(), place]))
  const values = columns.map(({ key, name, cast }) => {
    const place = places.get(key) ?? -1
    const value =
      place < 0 ? 'NULL' : cast ? columnAt(place) : textForm(columnAt(place), columnType(schema[place].type))
    return `${cast === NO_TYPE ? 'NULL' : `(${value})::${cast ?? 'VARCHAR'}`} AS ${quoteName(name)}`
  })
  const ofFiles = added.map(({ column: { name, type }, texts }) => {
    const list = run.map(({ place }) => (texts[place] === null ? 'NULL' : quoteText(texts[place])))
    return `([${list}]::${type.kind}[])[file_index::BIGINT + 1] AS ${quoteName(name)}`
  })
  return `SELECT ${[...values, ...ofFiles]} FROM ${readParquet(
    run.map(({ path }) => path!),
    schema.length,
  )}`
}

function isDecidable({ declared }: MergedColumn): boolean {
  return declared
    .values()
    .map(columnType)
    .every((type) => !isNested(type) && type.kind !== 'text' && type.kind !== 'binary')
}

/** Works out how Parquet files become one table: by column name, in types that change no value. */
export async function planMerge(
  database: Database,
  inputs: ParquetInput[],
  options: ReadOptions,
  whole?: Pick<Merge, 'columns' | 'added'>,
): Promise<Merge> {
  const notices = new Map<string, Notice>()
  const schemas = new Map<string, Promise<Examined['schema']>>()
  async function describe(path: string, name: string): Promise<Examined['schema']> {
    for (const notice of (await describeParquet(database, path, name)).notices)
      notices.set(notice.message, notice)
    return parquetSchema(database, path)
  }
  async function examine(input: ParquetInput, place: number): Promise<Examined> {
    const { path, name, contents } = input
    if (!path) return { ...input, place, schema: [], rows: 0 }
    const key = contents?.schema ?? path
    if (!schemas.has(key)) schemas.set(key, describe(path, name))
    const schema = await schemas.get(key)!
    const rows =
      contents?.rowCount ?? Number((await database.rows(`SELECT count(*) FROM ${readParquet(path)}`))[0][0])
    return { ...input, place, schema, rows }
  }
  const files = await Promise.all(inputs.map(examine))
  const columns = mergedColumns(files)
  const all = [...columns.values()]
  const added = fileColumns(
    inputs,
    options,
    all.map(({ name }) => name),
  )
  const widened = all
    .filter(({ declared }) => declared.size > 1)
    .map((column): Notice => ({
      level: column.type || isDecidable(column) ? 'info' : 'warning',
      column: column.name,
      message: `The files declare ${column.name} in different types, so it takes one that keeps every value.`,
      examples: [...column.declared.keys()],
    }))
  const casts = [...columns].map(([key, { name, type }]) => ({
    key,
    name,
    cast: type?.typeId === Id.SQLNULL ? NO_TYPE : type?.toString(),
  }))
  return {
    query: runsOf(files.filter(({ path }) => path))
      .map((run) => selectRun(run, whole ?? { columns: casts, added }))
      .join(' UNION ALL '),
    facts: listSchemas(
      files.map(({ name, date, schema, rows }) => ({
        name,
        date,
        kept: rows,
        setAside: 0,
        padded: 0,
        schema: schema.map((column) => ({
          sourceName: columns.get(column.name.toLowerCase())!.name,
          type: columnType(column.type),
        })),
      })),
    ),
    notices: [...notices.values(), ...widened],
    undecided: all.filter((column) => !column.type && isDecidable(column)).map(({ name }) => name),
    columns: casts,
    added,
  }
}

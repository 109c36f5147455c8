import { type DuckDBType, DuckDBTypeId as Id } from '@duckdb/node-api'
import type { Column, ColumnType, ScalarKind } from '../../../contract/columns.ts'
import type { Notice } from '../../../contract/dataset.ts'
import { SluiceError, toFailure } from '../../../contract/errors.ts'
import { LIMITS } from '../../../contract/limits.ts'
import { damaged, inSource } from '../../bytes/faults.ts'
import { MAX_EXAMPLES } from '../../columns/evidence.ts'
import { tooDeep, tooManyColumns } from '../../columns/limit.ts'
import { MAX_DECIMAL_DIGITS } from '../../columns/numbers.ts'
import type { Table } from '../../ingest/table.ts'
import type { Database } from '../../query/database.ts'
import { columnAt, cut, quotePath, readParquet, textForm } from '../../query/sql.ts'

const KINDS: [ScalarKind, Id[]][] = [
  ['empty', [Id.SQLNULL]],
  ['boolean', [Id.BOOLEAN]],
  [
    'integer',
    [Id.TINYINT, Id.SMALLINT, Id.INTEGER, Id.BIGINT, Id.UTINYINT, Id.USMALLINT, Id.UINTEGER, Id.UBIGINT],
  ],
  ['float', [Id.FLOAT, Id.DOUBLE]],
  ['date', [Id.DATE]],
  ['timestamp', [Id.TIMESTAMP, Id.TIMESTAMP_S, Id.TIMESTAMP_MS, Id.TIMESTAMP_NS]],
  ['instant', [Id.TIMESTAMP_TZ, Id.TIMESTAMP_TZ_NS]],
  ['time', [Id.TIME, Id.TIME_TZ, Id.TIME_NS]],
  ['binary', [Id.BLOB]],
  ['nested', [Id.STRUCT, Id.MAP, Id.UNION, Id.VARIANT]],
]
const EXAMPLE_ROWS = 100

export type Description = Omit<Table, 'sourceBytes' | 'inPlace'>

export function columnType(type: DuckDBType): ColumnType {
  if (type.typeId === Id.LIST || type.typeId === Id.ARRAY) {
    const item = columnType(type.valueType)
    return { ...item, listDepth: (item.listDepth ?? 0) + 1 }
  }
  if (type.typeId === Id.DECIMAL) return { kind: 'decimal', precision: type.width, scale: type.scale }
  const kind = KINDS.find(([, ids]) => ids.includes(type.typeId))?.[0] ?? 'text'
  return type.typeId === Id.TIMESTAMP_NS || type.typeId === Id.TIMESTAMP_TZ_NS
    ? { kind, nanoseconds: true }
    : { kind }
}

/** Each column's name and DuckDB type. */
export function parquetSchema(
  database: Database,
  path: string,
): Promise<{ name: string; type: DuckDBType }[]> {
  return database.use(async (connection) => {
    const result = await connection.run(`SELECT * FROM ${readParquet(path)} LIMIT 0`)
    return result.columnNames().map((name, index) => ({ name, type: result.columnType(index) }))
  })
}

function levelsOf(type: DuckDBType): number {
  const inner =
    'entryTypes' in type
      ? type.entryTypes
      : type.typeId === Id.LIST || type.typeId === Id.MAP
        ? [type.valueType]
        : []
  return 1 + inner.reduce((most, part) => Math.max(most, levelsOf(part)), 0)
}

/** DuckDB's complaints name neither the source nor the place. */
async function placed<Result>(name: string, place: string, reading: Promise<Result>): Promise<Result> {
  try {
    return await reading
  } catch (error) {
    const { kind, message } = toFailure(error)
    if (kind !== 'damaged') throw inSource(name, error)
    throw damaged(
      name,
      place,
      `it cannot be read as Parquet (${message.replace(/^[\w ]+ Error: /, '').trim()})`,
    )
  }
}

/** `name` is the file's, for messages. */
export async function describeParquet(database: Database, path: string, name: string): Promise<Description> {
  const inFooter = <Result>(reading: Promise<Result>): Promise<Result> =>
    placed(name, 'in its footer', reading)
  const schema = await inFooter(parquetSchema(database, path))
  if (schema.length > LIMITS.columns) throw inSource(name, tooManyColumns())
  if (schema.some(({ type }) => levelsOf(type) > LIMITS.nesting)) throw inSource(name, tooDeep())
  const types = schema.map(({ type }) => columnType(type))
  const texts = types.map((type, index) => cut(textForm(columnAt(index), type), 120))
  const [[[count]], sample, codecs, odd] = await Promise.all([
    inFooter(database.rows(`SELECT count(*) FROM ${readParquet(path)}`)),
    placed(
      name,
      'in its first row group',
      database.rows(
        `SELECT ${texts.join(', ')} FROM ${readParquet(path, types.length)} LIMIT ${EXAMPLE_ROWS}`,
      ),
    ),
    inFooter(
      database.rows(
        `SELECT DISTINCT lower(compression) FROM parquet_metadata(${quotePath(path)}) WHERE compression != 'UNCOMPRESSED' ORDER BY 1`,
      ),
    ),
    inFooter(
      database.rows(
        `SELECT name, type FROM parquet_schema(${quotePath(path)}) WHERE precision > ${MAX_DECIMAL_DIGITS} OR type = 'INT96' OR contains(name, chr(0))`,
      ),
    ),
  ])
  // DuckDB's bindings end a name there, so two columns could become one.
  const cutName = odd.find(([column]) => String(column).includes('\0'))?.[0]
  if (cutName)
    throw new SluiceError(
      'unsupported',
      `${name} has a NUL character in the column name ${JSON.stringify(cutName)}.`,
      { advice: 'Rename the column in the program that wrote the file.' },
    )
  const columns = schema.map(({ name, type }, index): Column => {
    const examples = [...new Set(sample.map((row) => row[index] as string | null))].filter(
      (text) => text !== null,
    )
    return {
      name,
      sourceName: name,
      type: types[index],
      reason: `The file declares it as ${type}.`,
      examples: examples.slice(0, MAX_EXAMPLES),
      missingMarkers: [],
    }
  })
  const notices = odd.map(([name, physical]): Notice => ({
    level: 'warning',
    message:
      physical === 'INT96'
        ? `${name} is an old INT96 time, which is read only to the microsecond.`
        : `${name} is a decimal of over ${MAX_DECIMAL_DIGITS} digits, so it is shown and converted as a float, which keeps about 15.`,
  }))
  const layout = {
    format: 'parquet' as const,
    compression: codecs.map(([codec]) => String(codec)),
    settings: {},
  }
  return {
    layout,
    columns,
    rows: { read: Number(count), kept: Number(count), setAside: 0 },
    setAside: [],
    notices,
  }
}

/** Old writers compared a decimal's bytes as signed. DuckDB trusts the bounds they wrote, and would skip rows. */
export async function hasWrongStatistics(database: Database, path: string): Promise<boolean> {
  const decimals = `SELECT name FROM parquet_schema(${quotePath(path)}) WHERE converted_type = 'DECIMAL' AND type LIKE '%BYTE_ARRAY'`
  const suspects = `SELECT 1 FROM parquet_metadata(${quotePath(path)}) WHERE stats_min IS NOT NULL AND stats_min_value IS NULL AND path_in_schema IN (${decimals})`
  return (await database.rows(`${suspects} LIMIT 1`)).length > 0
}

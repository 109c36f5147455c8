import oracledb from 'oracledb'
import type { DataType } from '../../../contract/data-type.ts'
import type { SourceColumn } from '../../../contract/feeds/import.ts'
import type { Server } from '../../../contract/feeds/server.ts'
import type { Secrets } from '../../feeds/kind.ts'
import { listedTable } from '../listed-table.ts'
import { QUOTING } from '../quoting.ts'
import { RowWriter } from '../rows/rows.ts'
import { selectSql, subquery } from '../selection.ts'
import type { Session } from '../session.ts'
import * as types from '../types.ts'
import { connectOracle } from './connect.ts'

const quote = QUOTING.oracle
const FETCH_ROWS = 1000
/** The scale of a NUMBER that has none, and of a FLOAT. */
const ANY_SCALE = -127
const SECONDS = 'SYYYY-MM-DD HH24:MI:SS'

const TYPES = new Map<string, DataType>(
  Object.entries({
    BOOLEAN: types.BOOLEAN,
    BINARY_FLOAT: types.FLOAT,
    BINARY_DOUBLE: types.DOUBLE,
    // It has a time of day.
    DATE: types.TIMESTAMP,
    TIMESTAMP: types.TIMESTAMP,
    'TIMESTAMP WITH TIME ZONE': types.INSTANT,
    'TIMESTAMP WITH LOCAL TIME ZONE': types.INSTANT,
    RAW: types.BINARY,
    'LONG RAW': types.BINARY,
    BLOB: types.BINARY,
  }),
)

const TABLES = `SELECT owner, name, is_view, num_rows FROM (
    SELECT owner, table_name name, 0 is_view, num_rows FROM all_tables
    UNION ALL SELECT owner, view_name, 1, NULL FROM all_views)
  WHERE owner IN (SELECT username FROM all_users WHERE oracle_maintained = 'N') ORDER BY 1, 2`

function columnOf({
  name,
  dbTypeName = '',
  precision,
  scale = ANY_SCALE,
}: oracledb.Metadata<unknown>): SourceColumn {
  if (dbTypeName !== 'NUMBER')
    return types.sourceColumn(name, dbTypeName, TYPES.get(dbTypeName) ?? types.TEXT)
  if (!precision || scale === ANY_SCALE) return types.sourceColumn(name, dbTypeName, types.TEXT, 'number')
  const type = scale === 0 && precision <= 18 ? types.integer(64) : types.decimal(precision, scale)
  return types.sourceColumn(name, `NUMBER(${precision},${scale})`, type, 'number')
}

/** The driver's own dates stop at milliseconds. */
function selected({ name, declared }: SourceColumn): string {
  const column = quote.name(name)
  if (declared === 'DATE') return `TRIM(TO_CHAR(${column}, '${SECONDS}'))`
  if (declared.startsWith('TIMESTAMP'))
    return `TRIM(TO_CHAR(${declared.endsWith('ZONE') ? `SYS_EXTRACT_UTC(${column})` : column}, '${SECONDS}.FF9'))`
  if (declared === 'JSON') return `JSON_SERIALIZE(${column} RETURNING CLOB)`
  return declared.startsWith('INTERVAL') ? `TO_CHAR(${column})` : column
}

const FETCHING: oracledb.ExecuteOptions = {
  outFormat: oracledb.OUT_FORMAT_ARRAY,
  fetchArraySize: FETCH_ROWS,
  fetchTypeHandler({ name, dbTypeName = '' }) {
    if (/^(NUMBER|N?CLOB)$/.test(dbTypeName)) return { type: oracledb.STRING }
    if (dbTypeName === 'BLOB') return { type: oracledb.BUFFER }
    if (TYPES.has(dbTypeName) || /CHAR|ROWID|^LONG$|XMLTYPE/.test(dbTypeName)) return undefined
    throw new Error(`The column ${name} has the type ${dbTypeName}, which a query must turn into text`)
  },
}

export async function open(server: Server, secrets: Secrets): Promise<Session> {
  const connection = await connectOracle(server, secrets)
  async function rows(query: string): Promise<(string | null)[][]> {
    const result = await connection.execute<unknown[]>(query, [], FETCHING)
    // The driver gives a time without a zone as a local one.
    const text = (value: unknown): string | null =>
      value instanceof Date ? value.toLocaleString('sv') : (value?.toString() ?? null)
    return result.rows!.map((row) => row.map(text))
  }
  await connection.execute('SET TRANSACTION READ ONLY')
  return {
    kind: 'oracle',
    product: `Oracle ${connection.oracleServerVersionString}`,
    rows,
    tables: async () => (await rows(TABLES)).map(listedTable),
    async keyOf({ schema, name }) {
      const names = await rows(`SELECT column_name FROM all_constraints JOIN all_cons_columns
        USING (owner, table_name, constraint_name)
        WHERE constraint_type = 'P' AND table_name = ${quote.text(name)}
          AND owner = ${schema ? quote.text(schema) : "SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')"} ORDER BY position`)
      return names.flat() as string[]
    },
    describe: async (query) =>
      (await connection.execute(`SELECT * FROM ${subquery(query)} WHERE 1 = 0`)).metaData!.map(columnOf),
    async *read(columns, selection) {
      const writer = new RowWriter()
      const query = selectSql('oracle', columns.map(selected), selection)
      for await (const row of connection.queryStream(query, [], FETCHING)) {
        writer.putRow(row)
        if (writer.isFull) yield writer.take()
      }
      yield writer.take()
    },
    close: () => connection.break().finally(() => connection.close()),
  }
}

import type { Connection } from 'mysql2'
import type { FieldPacket } from 'mysql2/promise'
import type { DataType } from '../../../contract/data-type.ts'
import type { SourceColumn } from '../../../contract/feeds/import.ts'
import type { Server } from '../../../contract/feeds/server.ts'
import type { Secrets } from '../../feeds/kind.ts'
import { listedTable } from '../listed-table.ts'
import { QUOTING } from '../quoting.ts'
import { type Rows, RowWriter } from '../rows/rows.ts'
import { selectSql } from '../selection.ts'
import type { Session } from '../session.ts'
import * as types from '../types.ts'
import { connectMysql } from './connect.ts'

const quote = QUOTING.mysql
const UNSIGNED = 32
const BINARY_CHARSET = 63

// By the protocol's numbers for them.
const INTEGERS: Record<number, [string, 8 | 16 | 32 | 64]> = {
  1: ['tinyint', 8],
  2: ['smallint', 16],
  9: ['mediumint', 32],
  3: ['int', 32],
  8: ['bigint', 64],
}
const OTHERS: Record<number, [string, DataType]> = {
  4: ['float', types.FLOAT],
  5: ['double', types.DOUBLE],
  6: ['null', types.TEXT],
  7: ['timestamp', types.INSTANT],
  10: ['date', types.DATE],
  11: ['time', types.TIME],
  12: ['datetime', types.TIMESTAMP],
  13: ['year', types.integer(16)],
  16: ['bit', types.integer(64, true)],
  245: ['json', types.TEXT],
}
const DECIMAL = 246

const TABLES = `SELECT table_schema, table_name, table_type = 'VIEW', table_rows FROM information_schema.tables
  WHERE table_schema = DATABASE()
    OR DATABASE() IS NULL AND table_schema NOT IN ('information_schema', 'performance_schema', 'mysql', 'sys')
  ORDER BY 1, 2`

function columnOf({
  name,
  columnType = 0,
  columnLength = 0,
  decimals,
  flags,
  characterSet,
}: FieldPacket): SourceColumn {
  const unsigned = Boolean((flags as number) & UNSIGNED)
  if (columnType in INTEGERS) {
    const [declared, bits] = INTEGERS[columnType]
    return types.sourceColumn(
      name,
      unsigned ? `${declared} unsigned` : declared,
      types.integer(bits, unsigned),
    )
  }
  if (columnType in OTHERS) return types.sourceColumn(name, ...OTHERS[columnType])
  if (columnType === DECIMAL) {
    // The length counts the point and the sign.
    const precision = Math.max(1, columnLength - Number(decimals > 0) - Number(!unsigned))
    return types.sourceColumn(
      name,
      `decimal(${precision},${decimals})`,
      types.decimal(precision, decimals),
      'number',
    )
  }
  const type = characterSet === BINARY_CHARSET ? types.BINARY : types.TEXT
  return types.sourceColumn(name, type.kind, type)
}

function selected({ name, declared, type }: SourceColumn): string {
  const column = quote.name(name)
  if (declared === 'bit') return `CAST(${column} AS UNSIGNED)`
  // Left as it is, a FLOAT is printed with six digits, and ZEROFILL pads an integer.
  if (type.kind === 'float' || declared === 'float') return `${column} * 1e0`
  return type.kind === 'integer' ? `${column} + 0` : column
}

async function* stream(connection: Connection, sql: string): AsyncGenerator<Rows> {
  const writer = new RowWriter()
  const result = connection.query({ sql, rowsAsArray: true, typeCast: false }).stream()
  // The driver tells only the connection of its loss.
  const fail = (error: Error): void => void result.destroy(error)
  connection.once('error', fail)
  try {
    for await (const first of result) {
      for (let row = first; row; row = writer.isFull ? null : result.read()) writer.putRow(row)
      if (writer.isFull) yield writer.take()
    }
  } finally {
    connection.off('error', fail)
  }
  yield writer.take()
}

export async function open(server: Server, secrets: Secrets): Promise<Session> {
  const connection = await connectMysql(server, secrets)
  const core: Connection = Reflect.get(connection, 'connection')
  // The driver's own `destroy` would wait for the rest of a result, and leave its reader waiting for ever.
  const close = (): void => Reflect.get(core, 'stream').destroy(new Error('Connection lost'))
  async function rows(sql: string): Promise<(string | null)[][]> {
    const [result] = await connection.query({ sql, rowsAsArray: true, typeCast: false })
    return (result as unknown[][]).map((row) => row.map((value) => value?.toString() ?? null))
  }
  try {
    await connection.query('SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY')
    await connection.query('SET sql_select_limit = 18446744073709551615, wait_timeout = 86400')
    await connection.query('START TRANSACTION WITH CONSISTENT SNAPSHOT')
    const version = (await rows('SELECT VERSION()'))[0][0]!
    return {
      kind: 'mysql',
      product: `${version.includes('MariaDB') ? 'MariaDB' : 'MySQL'} ${version.split('-')[0]}`,
      rows,
      tables: async () => (await rows(TABLES)).map(listedTable),
      async keyOf({ schema, name }) {
        const names = await rows(`SELECT column_name FROM information_schema.statistics
          WHERE table_schema = ${schema ? quote.text(schema) : 'DATABASE()'} AND table_name = ${quote.text(name)}
            AND index_name = 'PRIMARY' ORDER BY seq_in_index`)
        return names.flat() as string[]
      },
      describe: async (query) =>
        (await connection.query({ sql: `${query} LIMIT 0`, rowsAsArray: true }))[1].map(columnOf),
      read: (columns, selection) => stream(core, selectSql('mysql', columns.map(selected), selection)),
      close,
    }
  } catch (error) {
    close()
    throw error
  }
}

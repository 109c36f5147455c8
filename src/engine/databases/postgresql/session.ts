import type { FieldDef, QueryArrayConfig, QueryArrayResult } from 'pg'
import type { DataType } from '../../../contract/data-type.ts'
import type { SourceColumn } from '../../../contract/feeds/import.ts'
import type { Server } from '../../../contract/feeds/server.ts'
import type { Secrets } from '../../feeds/kind.ts'
import { listedTable } from '../listed-table.ts'
import { QUOTING, quoteTable } from '../quoting.ts'
import { selectSql } from '../selection.ts'
import type { Session } from '../session.ts'
import * as types from '../types.ts'
import { connectPostgres } from './connect.ts'
import { copyOut } from './copy.ts'

const quote = QUOTING.postgresql

/** By their names in `pg_catalog`. All others are read as their text. */
const TYPES = new Map<string, DataType>(
  Object.entries({
    bool: types.BOOLEAN,
    int2: types.integer(16),
    int4: types.integer(32),
    int8: types.integer(64),
    oid: types.integer(32, true),
    float4: types.FLOAT,
    float8: types.DOUBLE,
    date: types.DATE,
    time: types.TIME,
    timestamp: types.TIMESTAMP,
    timestamptz: types.INSTANT,
    bytea: types.BINARY,
  }),
)
/** Their binary form is their text. A cast would take the padding off `bpchar`. */
const SENT_AS_TEXT = /^(text|varchar|bpchar|name|json)$/

const TABLES = `SELECT nspname, relname, relkind IN ('v', 'm'), reltuples::int8
  FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
  WHERE relkind IN ('r', 'p', 'f', 'v', 'm') AND nspname !~ '^(pg_|information_schema$)'
    AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')
  ORDER BY 1, 2`

/** An array goes by its items' type. */
const typeNames = (fields: FieldDef[]): string => `SELECT t.oid, e.oid IS NOT NULL,
    CASE WHEN coalesce(e.oid, t.oid) < 16384 THEN coalesce(e.typname, t.typname)::text
      ELSE quote_ident(n.nspname) || '.' || coalesce(e.typname, t.typname) END
  FROM pg_catalog.pg_type t JOIN pg_catalog.pg_namespace n ON n.oid = t.typnamespace
    LEFT JOIN pg_catalog.pg_type e ON e.typarray = t.oid
  WHERE t.oid = ANY('{${fields.map(({ dataTypeID }) => dataTypeID)}}')`

function columnOf({ name, dataTypeModifier }: FieldDef, typeName: string, isArray: boolean): SourceColumn {
  let [declared, type] = [typeName, TYPES.get(typeName) ?? types.TEXT]
  if (typeName === 'numeric' && dataTypeModifier >= 0) {
    const modifier = dataTypeModifier - 4
    // The scale is 11 bits with a sign.
    const [precision, scale] = [modifier >> 16, (modifier << 21) >> 21]
    ;[declared, type] = [`numeric(${precision},${scale})`, types.decimal(precision, scale)]
  }
  if (isArray) return types.sourceColumn(name, `${declared}[]`, { kind: 'list', item: type })
  return types.sourceColumn(name, declared, type, typeName === 'numeric' ? 'number' : undefined)
}

function selected({ name, declared, type }: SourceColumn): string {
  const isList = type.kind === 'list'
  const needsCast =
    (isList ? type.item : type).kind === 'text' &&
    !SENT_AS_TEXT.test(declared.slice(0, isList ? -2 : undefined))
  return quote.name(name) + (needsCast ? (isList ? '::text[]' : '::text') : '')
}

export async function open(server: Server, secrets: Secrets, snapshot?: string): Promise<Session> {
  const client = await connectPostgres(server, secrets)
  const close = (): void => void client.end()
  // In this mode a text can hold only one statement.
  const ask = (text: string): Promise<QueryArrayResult> =>
    client.query({ text, rowMode: 'array', queryMode: 'extended' } as QueryArrayConfig)
  const rows: Session['rows'] = async (query) => (await ask(query)).rows
  try {
    await client.query(`BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
      ${snapshot ? `SET TRANSACTION SNAPSHOT ${quote.text(snapshot)};` : ''}
      SET LOCAL idle_in_transaction_session_timeout = 0`)
    const [[version]] = await rows("SELECT split_part(current_setting('server_version'), ' ', 1)")
    return {
      kind: 'postgresql',
      product: `PostgreSQL ${version}`,
      rows,
      tables: async () => (await rows(TABLES)).map(listedTable),
      async keyOf(table) {
        const names = await rows(`SELECT attname FROM pg_catalog.pg_constraint
          JOIN pg_catalog.pg_attribute ON attrelid = conrelid AND attnum = ANY(conkey)
          WHERE contype = 'p' AND conrelid = ${quote.text(quoteTable('postgresql', table))}::regclass ORDER BY attnum`)
        return names.flat() as string[]
      },
      async describe(query) {
        const { fields } = await ask(`${query} LIMIT 0`)
        const names = new Map((await rows(typeNames(fields))).map(([oid, ...rest]) => [Number(oid), rest]))
        return fields.map((field) => {
          const [isArray, typeName] = names.get(field.dataTypeID)!
          return columnOf(field, typeName!, isArray === 't')
        })
      },
      read: (columns, selection) =>
        copyOut(client, selectSql('postgresql', columns.map(selected), selection)),
      shareSnapshot: async () => (await rows('SELECT pg_catalog.pg_export_snapshot()'))[0][0]!,
      close,
    }
  } catch (error) {
    close()
    throw error
  }
}

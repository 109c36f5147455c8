import { json } from 'node:stream/consumers'
import type { DataType } from '../../../contract/data-type.ts'
import type { SourceColumn } from '../../../contract/feeds/import.ts'
import type { Server } from '../../../contract/feeds/server.ts'
import type { Secrets } from '../../feeds/kind.ts'
import { QUOTING } from '../quoting.ts'
import { selectSql } from '../selection.ts'
import type { Session } from '../session.ts'
import * as types from '../types.ts'
import { connectClickHouse } from './connect.ts'
import { ROW_END, tabSeparatedRows } from './tab-separated.ts'

const TYPES = new Map<string, DataType>(
  Object.entries({
    Bool: types.BOOLEAN,
    Float32: types.FLOAT,
    Float64: types.DOUBLE,
    Date: types.DATE,
    Date32: types.DATE,
    DateTime: types.INSTANT,
    DateTime64: types.INSTANT,
  }),
)

const TABLES = `SELECT database, name, engine FROM system.tables
  WHERE lower(database) NOT IN ('system', 'information_schema') AND name NOT LIKE '.inner%' ORDER BY database, name`

function typeOf(declared: string): DataType {
  const [, name, inner = ''] = /^(\w+)(?:\((.*)\))?$/s.exec(declared) ?? []
  if (name === 'Nullable' || name === 'LowCardinality') return typeOf(inner)
  if (name === 'Array' && !/^(Array|Tuple|Map|Nested|Variant|JSON|Dynamic)/.test(inner))
    return { kind: 'list', item: typeOf(inner) }
  if (name === 'Decimal') return types.decimal(...(inner.split(',').map(Number) as [number, number]))
  const [, unsigned, bits] = /^(U?)Int(8|16|32|64)$/.exec(name) ?? []
  return bits ? types.integer(Number(bits) as 8, Boolean(unsigned)) : (TYPES.get(name) ?? types.TEXT)
}

function selected({ name, declared, type }: SourceColumn): string {
  const column = QUOTING.clickhouse.name(name)
  const isInstant = /^((Array|Nullable|LowCardinality)\()*DateTime/.test(declared)
  if (type.kind === 'list') return isInstant ? `arrayMap(x -> toString(x, 'UTC'), ${column})` : column
  // Unlike a text, these are printed with their own quotes and escapes.
  if (/^(Array|Tuple|Map|Nested)\(/.test(declared)) return `toString(${column})`
  return isInstant ? `toString(${column}, 'UTC')` : column
}

/** ClickHouse has no transactions: each query sees the parts that are there when it starts. */
export async function open(server: Server, secrets: Secrets): Promise<Session> {
  const { client, version } = await connectClickHouse(server, secrets)
  const stop = new AbortController()
  let settings = {}
  const answer = async (query: string, format: string): Promise<AsyncIterable<Buffer>> =>
    (
      await client.exec({
        query: `${query} FORMAT ${format}`,
        clickhouse_settings: settings,
        abort_signal: stop.signal,
      })
    ).stream
  async function rows(query: string): Promise<(string | null)[][]> {
    const { data } = (await json(await answer(query, 'JSONCompact'))) as { data: unknown[][] }
    return data.map((row) => row.map((value) => value?.toString() ?? null))
  }
  // A user who may only read may not say so again.
  const [[readonly]] = await rows("SELECT value FROM system.settings WHERE name = 'readonly'")
  if (readonly === '0') settings = { readonly: '1' }
  return {
    kind: 'clickhouse',
    product: `ClickHouse ${version}`,
    rows,
    tables: async () =>
      (await rows(TABLES)).map(([schema, name, engine]) => ({
        schema: schema!,
        name: name!,
        isView: engine!.endsWith('View'),
      })),
    // Its primary keys are not unique.
    keyOf: async () => [],
    describe: async (query) =>
      (await rows(`DESCRIBE TABLE (${query})`)).map(([name, declared]) =>
        types.sourceColumn(name!, declared!, typeOf(declared!)),
      ),
    async *read(columns, selection) {
      const query = selectSql('clickhouse', [...columns.map(selected), `'${ROW_END}'`], selection)
      yield* tabSeparatedRows(
        await answer(query, 'TabSeparated'),
        columns.map(({ type }) => type),
      )
    },
    close() {
      stop.abort()
      return client.close()
    },
  }
}

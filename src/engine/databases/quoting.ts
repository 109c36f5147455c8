import type { ServerKind, TableName } from '../../contract/feeds/server.ts'

// The one place where names and values become the SQL of a server.

export interface Quoting {
  name(name: string): string
  text(text: string): string
}

const doubling = (mark: string) => (text: string) => mark + text.replaceAll(mark, mark + mark) + mark
const escaping = (mark: string) => (text: string) =>
  mark + text.replaceAll('\\', '\\\\').replaceAll(mark, `\\${mark}`) + mark

const STANDARD: Quoting = { name: doubling('"'), text: doubling("'") }

export const QUOTING: Record<ServerKind, Quoting> = {
  postgresql: STANDARD,
  oracle: STANDARD,
  // SQLite may take a name in double quotes for a text, if no column has it.
  sqlite: { ...STANDARD, name: doubling('`') },
  // What a backslash means depends on the server's mode.
  mysql: { name: doubling('`'), text: (text) => `_utf8mb4 X'${Buffer.from(text).toString('hex')}'` },
  clickhouse: { name: escaping('`'), text: escaping("'") },
}

export function quoteTable(kind: ServerKind, { schema, name }: TableName): string {
  return (schema ? [schema, name] : [name]).map(QUOTING[kind].name).join('.')
}

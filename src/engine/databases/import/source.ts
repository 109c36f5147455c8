import { SluiceError } from '../../../contract/errors.ts'
import type { ImportSettings, ImportSource, SourceColumn } from '../../../contract/feeds/import.ts'
import { describeColumns } from '../columns.ts'
import { quoteTable } from '../quoting.ts'
import { narrowed, type Selection, subquery } from '../selection.ts'
import type { Session } from '../session.ts'
import { TEXT } from '../types.ts'

export interface Source {
  selection: Selection
  columns: SourceColumn[]
  /** Of a table, if all its columns are read. */
  primaryKey: string[]
}

export function columnNamed(columns: SourceColumn[], name: string, role: string): SourceColumn {
  const found = columns.find((column) => column.name === name)
  if (found) return found
  const like = columns.find((column) => column.name.toLowerCase() === name.toLowerCase())
  throw new SluiceError('usage', `The ${role} ${name} is not among the columns that are read.`, {
    advice: like ? `Spell it ${like.name}.` : 'Choose another, or read that column too.',
  })
}

export function orderedColumn(columns: SourceColumn[], name: string, role: string): SourceColumn {
  const column = columnNamed(columns, name, role)
  if (column.order) return column
  throw new SluiceError('usage', `The ${role} ${name} has the type ${column.declared || column.type.kind}.`, {
    advice: 'Choose a column of numbers, dates or times.',
  })
}

/** No row is read. */
export async function describeSource(
  session: Session,
  { table, query, columns: names, where }: ImportSource,
): Promise<Source> {
  const from = table ? quoteTable(session.kind, table) : subquery(query!)
  const selection = narrowed({ from }, where?.trim())
  const columns = await describeColumns(session, selection, names)
  const key = table ? await session.keyOf(table) : []
  const isRead = key.every((name) => columns.some((column) => column.name === name))
  return { selection, columns, primaryKey: isRead ? key : [] }
}

/** With the types that a first run starts from. */
export async function openSource(session: Session, settings: ImportSettings): Promise<Source> {
  const source = await describeSource(session, settings)
  const settled = session.settle?.(source.columns, source.selection) ?? source.columns
  const asText = new Set(settings.asText?.map((name) => columnNamed(settled, name, 'text column')))
  return {
    ...source,
    columns: settled.map((column) => (asText.has(column) ? { ...column, type: TEXT } : column)),
  }
}

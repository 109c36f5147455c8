import { columnTypeOf } from '../../../contract/data-type.ts'
import { typeLabel } from '../../../contract/columns.ts'
import type { Notice } from '../../../contract/dataset.ts'
import type { SourceColumn } from '../../../contract/feeds/import.ts'
import { counted } from '../../text/words.ts'
import { BINARY, TEXT } from '../types.ts'
import type { Oddities } from './decode.ts'

function misfitWords({ name, type }: SourceColumn, { misfits }: Oddities): string {
  return type.kind === 'text'
    ? `The column ${name} holds bytes that are not UTF-8`
    : `The column ${name} has ${counted(misfits, 'value')} that the type ${typeLabel(columnTypeOf(type))} cannot hold`
}

function oddityNotices({ name: column }: SourceColumn, { infinite, zeroDates }: Oddities): Notice[] {
  const messages = [
    infinite > 0 &&
      `The column ${column} has ${counted(infinite, 'infinite value')}. Sluice and DuckDB read them as such, and other programs as the farthest time there is.`,
    zeroDates > 0 &&
      `The column ${column} has ${counted(zeroDates, 'zero date')} (0000-00-00), which became missing. Read the column as text to keep them.`,
  ]
  return messages.flatMap((message) => (message ? { level: 'warning', column, message } : []))
}

/** Reads again for as long as values do not fit, with their columns as text, and then as binary. */
export async function widening<Result extends { oddities: Oddities[] }>(
  columns: SourceColumn[],
  read: (columns: SourceColumn[]) => Promise<Result>,
  onMisfit?: (words: string) => void,
): Promise<Result & { columns: SourceColumn[]; notices: Notice[] }> {
  const notices = new Map<string, Notice>()
  for (;;) {
    const result = await read(columns)
    const { oddities } = result
    if (oddities.every(({ misfits }) => misfits === 0)) {
      const odd = columns.flatMap((column, place) => oddityNotices(column, oddities[place]))
      return { ...result, columns, notices: [...notices.values(), ...odd] }
    }
    columns = columns.map((column, place) => {
      if (oddities[place].misfits === 0) return column
      const words = misfitWords(column, oddities[place])
      onMisfit?.(words)
      const type = column.type.kind === 'text' ? BINARY : TEXT
      const message = `${words}, so it is read as ${type.kind}.`
      notices.set(column.name, { level: 'warning', column: column.name, message })
      return { ...column, type }
    })
  }
}

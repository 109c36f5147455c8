import type { CategoryProbe, CategorySettings } from '../../contract/catalog.ts'
import type { Notice } from '../../contract/dataset.ts'
import { mergeReadOptions, type ReadOptions } from '../../contract/recipe.ts'
import type { Input } from '../ingest/table.ts'
import { optionNotices } from '../ingest/verdict.ts'
import { asDateColumn, type DateColumn } from './date-column.ts'
import { explicitOptions } from './explicit.ts'
import { lookAtFiles, type OpenInput } from './look.ts'

const withFormat = (name: string, dateFormat: string): ReadOptions => ({
  columns: { [name]: { dateFormat } },
})

function formatOffer({ name, formats }: DateColumn): Notice {
  const [level, message] =
    formats.length === 1
      ? (['offer', `${name} holds dates, and needs a format to be read so.`] as const)
      : (['warning', `${name} holds dates, but no value shows in which order.`] as const)
  const choices = formats.map((format) => ({ label: `Read as ${format}`, change: withFormat(name, format) }))
  return { level, column: name, message, choices }
}

/** What the starts of some of a category's files show, and the settings that would make it explicit. The caller clears `scratch`. */
export async function probeFiles(
  inputs: Input[],
  settings: CategorySettings,
  scratch: string,
  open?: OpenInput,
): Promise<CategoryProbe> {
  const { files, columns, dotIsDecimal, notices } = await lookAtFiles(inputs, settings.read, scratch, open)
  const layouts = files.map(({ layout }) => layout)
  const names = columns.map(({ column }) => column.sourceName)
  const dated = columns.flatMap(
    (sampled) => asDateColumn(sampled, sampled.column.sourceName === settings.dateColumn) ?? [],
  )
  const dateColumn = settings.dateColumn ?? dated.toSorted((a, b) => b.rank - a.rank)[0]?.name
  const dates = dated.find(({ name }) => name === dateColumn)
  const dateFormat = dates?.formats.length === 1 ? dates.formats[0] : null
  const zone = columns[names.indexOf(dateColumn)]?.options.timeZone

  // A column that is text for want of an order has its own notice.
  const hasOwnNotice = ({ name, formats }: DateColumn): boolean =>
    formats.length > 1 && notices.some(({ column, level }) => column === name && level === 'warning')
  notices.push(
    ...dated.filter((column) => column.needsFormat && !hasOwnNotice(column)).map(formatOffer),
    ...optionNotices(settings.read, names),
  )
  if (dateColumn !== undefined && !dates)
    notices.push({ level: 'warning', message: `No dates were found in the date column, ${dateColumn}.` })

  const found = [
    layouts[0].format === 'parquet' ? {} : explicitOptions(layouts, columns, dotIsDecimal),
    dates?.needsFormat && dateFormat ? withFormat(dates.name, dateFormat) : {},
  ]
  return {
    files: files.map(({ input }) => input.name ?? input.path),
    layout: layouts[0],
    columns: columns.map(({ column }) => column),
    dateColumn: dateColumn ?? null,
    dateFormat,
    timeZone: zone ?? (dates?.hasOffsets ? 'UTC' : null),
    notices,
    settings: {
      read: [...found, settings.read].reduce(mergeReadOptions),
      ...(dateColumn !== undefined && { dateColumn }),
    },
  }
}

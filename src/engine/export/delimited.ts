import { neutralised, type OutputSettings } from '../../contract/recipe.ts'
import { quoteName } from '../query/sql.ts'

type Dialect = Pick<OutputSettings, 'format' | 'forSpreadsheets'>

const BYTE_ORDER_MARK = '\ufeff'

export const delimiterOf = ({ format }: Dialect): string => (format === 'csv' ? ',' : '\t')

/**
 * Empty text, and text that starts or ends with a space, are quoted so that no reader takes them for less.
 * A spreadsheet may split at other signs than ours, and each part could then start a formula.
 */
export const textToQuote = (dialect: Dialect): RegExp =>
  new RegExp(`^$|^ | $|["\\r\\n${dialect.forSpreadsheets ? ',;\t' : delimiterOf(dialect)}]`)

export function headerLine(names: string[], dialect: Dialect): string {
  const { forSpreadsheets } = dialect
  const needsQuotes = textToQuote(dialect)
  const fields = names
    .map((name) => (forSpreadsheets ? neutralised(name) : name))
    .map((name) => (needsQuotes.test(name) ? quoteName(name) : name))
  return `${forSpreadsheets ? BYTE_ORDER_MARK : ''}${fields.join(delimiterOf(dialect))}\n`
}

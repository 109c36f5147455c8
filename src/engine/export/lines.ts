import { type ColumnType, isNested, isNumeric, isTemporal } from '../../contract/columns.ts'
import { neutralised, type Output } from '../../contract/recipe.ts'
import { quoteName, quoteText } from '../query/sql.ts'
import { delimiterOf, headerLine, textToQuote } from './delimited.ts'
import { elementNames } from './xml-names.ts'
import { element, elements, withControlsNumbered } from './xml-values.ts'

export interface OutputColumn {
  name: string
  /** Its SQL. */
  value: string
  type: ColumnType
}

/** A text format as what comes before the rows, the SQL for a row's line, and what comes after. */
export interface LineFormat {
  start: string
  /** `isFirst` is the SQL for whether this is the output's first row. */
  line(columns: OutputColumn[], isFirst: string): string
  end: string
}

const missingSpelling = ({ missingAs = '', forSpreadsheets }: Output): string =>
  forSpreadsheets && Number.isNaN(Number(missingAs)) ? neutralised(missingAs) : missingAs

/** Joining the fields in SQL is three times as quick as DuckDB's own CSV writer. */
function delimited(names: string[], output: Output): LineFormat {
  const needsQuotes = textToQuote(output)
  const missing = missingSpelling(output)
  function spelled({ value, type }: OutputColumn): string {
    if (isNumeric(type) || isTemporal(type)) return value
    const text = `(${value})::VARCHAR`
    const looksMissing = missing && ` OR ${text} = ${quoteText(missing)}`
    return `CASE WHEN regexp_matches(${text}, ${quoteText(needsQuotes.source)})${looksMissing} THEN '"' || replace(${text}, '"', '""') || '"' ELSE ${text} END`
  }
  const field = (column: OutputColumn): string =>
    missing ? `coalesce((${spelled(column)})::VARCHAR, ${quoteText(missing)})` : spelled(column)
  return {
    start: headerLine(names, output),
    line: (columns) => `concat('', ${columns.map(field).join(`, '${delimiterOf(output)}', `)})`,
    end: '',
  }
}

function jsonObject(columns: OutputColumn[]): string {
  return `to_json(struct_pack(${columns.map(({ name, value }) => `${quoteName(name)} := ${value}`).join(', ')}))::VARCHAR`
}

function xmlRows(names: string[]): LineFormat {
  const tags = elementNames(names)
  const child = ({ value, type }: OutputColumn, place: number): string =>
    (isNested(type) ? elements : element)(tags[place], value)
  return {
    start:
      '<?xml version="1.0" encoding="UTF-8"?>\n<rows xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">\n',
    line: (columns) => withControlsNumbered(`concat('<row>', ${columns.map(child).join(', ')}, '</row>')`),
    end: '</rows>\n',
  }
}

export function lineFormat(output: Output, names: string[]): LineFormat {
  if (output.format === 'xml') return xmlRows(names)
  if (output.format === 'jsonl') return { start: '', line: jsonObject, end: '' }
  if (output.format !== 'json') return delimited(names, output)
  return {
    start: '[\n',
    line: (columns, isFirst) => `CASE WHEN ${isFirst} THEN ' ' ELSE ',' END || ${jsonObject(columns)}`,
    end: ']\n',
  }
}

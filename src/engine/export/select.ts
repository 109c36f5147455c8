import { type ColumnType, isNested } from '../../contract/columns.ts'
import { FORMULA_START, type Output } from '../../contract/recipe.ts'
import { MAX_DECIMAL_DIGITS } from '../columns/numbers.ts'
import { quoteText, textForm } from '../query/sql.ts'

/** Applies `change` to a value, or to every item of its lists. */
function eachItem(value: string, depth: number, change: (item: string) => string): string {
  return depth === 0
    ? change(value)
    : `list_transform(${value}, lambda item${depth}: ${eachItem(`item${depth}`, depth - 1, change)})`
}

/** What DuckDB would write is not always JSON, or not the JSON that readers expect. */
function forJson(value: string, { kind, precision = 0, scale }: ColumnType): string {
  if (kind === 'float')
    return `CASE WHEN isfinite(${value}) THEN to_json(${value}) ELSE to_json(replace(replace(${value}::VARCHAR, 'inf', 'Infinity'), 'nan', 'NaN')) END`
  if (kind === 'timestamp' || kind === 'instant')
    return `replace(replace(${value}::VARCHAR, ' ', 'T'), '+00', 'Z')`
  // With no digit before the point it would write `.5`.
  if (kind === 'decimal' && precision === scale)
    return precision < MAX_DECIMAL_DIGITS
      ? `${value}::DECIMAL(${precision + 1}, ${scale})`
      : `replace(${value}::VARCHAR, '.', '0.')::JSON`
  return value
}

export function neutralised(text: string): string {
  return FORMULA_START.test(text) ? `'${text}` : text
}

/** The SQL for a column as the output holds it. */
export function outputValue(column: string, type: ColumnType, { format, forSpreadsheets }: Output): string {
  if (format === 'parquet') return column
  const asJson = eachItem(column, type.listDepth ?? 0, (item) => forJson(item, type))
  if (format === 'json' || format === 'jsonl') return asJson
  if (isNested(type)) return textForm(asJson, type)
  if (!forSpreadsheets || (type.kind !== 'text' && type.kind !== 'binary')) return column
  return `regexp_replace(${column}::VARCHAR, ${quoteText(FORMULA_START.source)}, '''\\0')`
}

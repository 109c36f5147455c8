import type { Analysis } from '../../contract/analysis.ts'
import { doubleQuoted } from '../../contract/text.ts'

/** The keys, anywhere in an analysis's steps, charts and model, whose text is the name of a column. */
const NAMING_KEYS = new Set([
  'column',
  'columns',
  'name',
  'by',
  'order',
  'into',
  'year',
  'month',
  'day',
  'date',
  'left',
  'color',
  'facet',
  'response',
])
/** Strings, comments, quoted names, and words with what would make them a field, a function or a type's literal. */
const SQL_TOKEN =
  /'(?:[^']|'')*'|--.*|\/\*[^]*?\*\/|\.?"(?:[^"]|"")*"|(?:\.|::\s*)?[\p{L}\p{N}_]+(?:\s*\(|\s+(?='))?/gu

function inExpression(expression: string, from: string, to: string): string {
  const spellings = [doubleQuoted(from), ...(/^[\p{L}_][\p{L}\p{N}_]*$/u.test(from) ? [from] : [])].map(
    (text) => text.toLowerCase(),
  )
  return expression.replace(SQL_TOKEN, (token) =>
    spellings.includes(token.toLowerCase()) ? doubleQuoted(to) : token,
  )
}

/** The analysis, with one name for a column in place of another. Another table's columns keep theirs. */
export function withRenamed(
  { id, datasetId, name, ...content }: Analysis,
  from: string,
  to: string,
): Analysis {
  function visit(value: unknown, isName = false): unknown {
    if (typeof value === 'string') return isName && value === from ? to : value
    if (Array.isArray(value)) return value.map((item) => visit(item, isName))
    if (!value || typeof value !== 'object') return value
    const part = value as Record<string, unknown>
    const entries = Object.entries(part).map(([key, inner]) => {
      if (key === 'table' || (key === 'columns' && part.kind === 'join')) return [key, inner]
      if (key === 'expression') return [key, inExpression(String(inner), from, to)]
      // A chart's `order` is a choice of its own, and a fill's `value` can be a column.
      const names =
        key === 'order'
          ? Array.isArray(inner)
          : NAMING_KEYS.has(key) || (key === 'value' && part.from === 'column')
      return [key, visit(inner, names)]
    })
    return Object.fromEntries(entries)
  }
  return { id, datasetId, name, ...(visit(content) as typeof content) }
}

import type { LineFormat, Listener, LogSource } from '../../../contract/feeds/collect.ts'
import type { ReadOptions } from '../../../contract/recipe.ts'
import { doubleQuoted } from '../../../contract/text.ts'
import { WHOLE } from '../../formats/json/plan.ts'
import { counted } from '../../text/words.ts'
import type { Item } from '../channel.ts'
import { parseSyslog, SYSLOG_FIELDS } from './syslog.ts'

/** How events become a file of one row a line, for `ingest` to read. */
export interface Spelling {
  fileName: string
  header?: string
  options: ReadOptions
  /** Gives nothing for a line that is no row. */
  spell(line: string, event: Item): string | { reason: string } | undefined
}

const JSON_LINES = { fileName: 'events.jsonl', options: { recordPath: WHOLE, nested: false } }

/** These columns have their types whatever a batch holds. */
function stamped(names: readonly string[], fieldsOf: (line: string, event: Item) => object): Spelling {
  const columns = {
    received_at: { readAs: 'timestamp' as const },
    ...Object.fromEntries(names.map((name) => [name, { readAs: 'text' as const }])),
  }
  let last = { at: NaN, text: '' }
  return {
    ...JSON_LINES,
    options: { ...JSON_LINES.options, columns },
    spell(line, event) {
      if (event.at !== last.at) last = { at: event.at, text: new Date(event.at).toISOString() }
      return JSON.stringify({ received_at: last.text, ...fieldsOf(line, event) })
    },
  }
}

function jsonLine(line: string): string | { reason: string } {
  try {
    JSON.parse(line)
  } catch {
    return { reason: 'It is not valid JSON.' }
  }
  // In valid JSON these can only be white space.
  const text = line.trim().replaceAll('\r', ' ')
  return text.startsWith('{') ? text : { reason: 'It is JSON, but not an object.' }
}

/** Nothing, if a quote is open or has text after it. Either would let the row run into the next. */
function fieldCount(line: string, delimiter: string): number | undefined {
  for (let [count, at] = [1, 0]; ; count++, at++) {
    if (line[at] === '"') {
      do at = line.indexOf('"', at + 1) + 1
      while (at > 0 && line[at] === '"')
      if (at === 0 || (at < line.length && line[at] !== delimiter)) return undefined
    }
    at = line.indexOf(delimiter, at)
    if (at < 0) return count
  }
}

function delimited({ delimiter, names }: LineFormat & { as: 'delimited' }): Spelling {
  const header = names.map(doubleQuoted).join(delimiter)
  const headers = [header, names.join(delimiter)]
  return {
    fileName: 'events.csv',
    header,
    options: { delimiter, quote: '"', headerRows: 1, skipLines: 0 },
    spell(line) {
      if (headers.includes(line)) return undefined
      const count = fieldCount(line, delimiter)
      if (count === undefined) return { reason: 'A quote is not closed at the end of its field.' }
      if (line.includes('\r')) return { reason: 'It holds a carriage return.' }
      return count === names.length
        ? line
        : { reason: `It has ${counted(count, 'field')}, not ${names.length}.` }
    },
  }
}

export function spellingOf(source: LogSource | Listener): Spelling {
  if (source.from === 'syslog') {
    const missing = Object.fromEntries(SYSLOG_FIELDS.map((name) => [name, null]))
    return stamped(['sender', ...SYSLOG_FIELDS], (line, { origin }) => {
      const fields: Record<string, string | null> = { sender: origin, ...missing }
      for (const [name, value] of Object.entries(parseSyslog(line))) fields[name] = value ?? null
      return fields
    })
  }
  const { lines } = source
  if (lines.as === 'delimited') return delimited(lines)
  return lines.as === 'json' ? { ...JSON_LINES, spell: jsonLine } : stamped(['line'], (line) => ({ line }))
}

import type { Caveat, Field } from '../../../contract/data-type.ts'
import type { Fitted } from '../narrow.ts'

/** What a schema's reader should know. Kept out of its text, where a name could end a comment. */
export class Remarks {
  readonly caveats: Caveat[] = []

  aboutTable(message: string): void {
    this.caveats.push({ level: 'changed', message })
  }

  /** `rest` follows the name. */
  about(path: string[], rest: string, level: Caveat['level'] = 'changed'): void {
    this.caveats.push({ column: path[0], level, message: `“${path.join('.')}” ${rest}` })
  }
}

export type Speller = (fields: Fitted[], name: string, remarks: Remarks) => string

export const FRACTION_DIGITS = { ms: 3, us: 6, ns: 9 }

export interface Naming {
  /** Who has the rule, and what it is. */
  rule: string
  /** A legal name that ends in `suffix`. */
  legal(name: string, suffix: string): string
}

/** Distinct and legal names. Those that were legal already have the first claim. */
export function namesFor(
  fields: Field[],
  { rule, legal }: Naming,
  remarks: Remarks,
  above: string[] = [],
): string[] {
  const taken = new Set(fields.map(({ name }) => name).filter((name) => legal(name, '') === name))
  const numbers = new Map<string, number>()
  return fields.map(({ name }) => {
    const wanted = legal(name, '')
    if (wanted === name) return name
    let [free, number] = [wanted, numbers.get(wanted) ?? 1]
    while (taken.has(free)) free = legal(name, `_${++number}`)
    numbers.set(wanted, number)
    taken.add(free)
    if (free !== name.toLowerCase()) remarks.about([...above, name], `is named “${free}”, since ${rule}.`)
    return free
  })
}

export function createTable(name: string, columns: string[], rest = ''): string {
  return `CREATE TABLE ${name} (\n${columns.map((column) => `  ${column}`).join(',\n')}\n)${rest};`
}

export const notNull = ({ facts }: Fitted): string => (facts?.isFilled ? ' NOT NULL' : '')

export function boundedText({ facts }: Omit<Fitted, 'name'>, limit: number): string | undefined {
  return typeof facts?.longest === 'number' && facts.longest <= limit
    ? `varchar(${Math.max(facts.longest, 1)})`
    : undefined
}

const { rawJSON } = JSON as unknown as { rawJSON(text: string): unknown }

/** Bigints keep every digit. */
export function jsonText(schema: unknown): string {
  return JSON.stringify(
    schema,
    (_, value: unknown) => (typeof value === 'bigint' ? rawJSON(String(value)) : value),
    2,
  )
}

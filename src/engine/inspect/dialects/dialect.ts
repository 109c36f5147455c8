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
  /** Names that differ only in case are the same. */
  foldsCase?: boolean
}

/** Distinct and legal names. Those that were legal already have the first claim. */
export function namesFor(
  fields: Field[],
  { rule, legal, foldsCase }: Naming,
  remarks: Remarks,
  above: string[] = [],
): string[] {
  const keyOf = (name: string): string => (foldsCase ? name.toLowerCase() : name)
  const taken = new Map<string, string>()
  for (const { name } of fields.toReversed()) if (legal(name, '') === name) taken.set(keyOf(name), name)
  const numbers = new Map<string, number>()
  return fields.map(({ name }) => {
    const wanted = legal(name, '')
    if (wanted === name && taken.get(keyOf(name)) === name) return name
    let [free, number] = [wanted, numbers.get(wanted) ?? 1]
    while (taken.has(keyOf(free))) free = legal(name, `_${++number}`)
    numbers.set(wanted, number)
    taken.set(keyOf(free), free)
    if (free !== name.toLowerCase()) remarks.about([...above, name], `is named “${free}”, since ${rule}.`)
    return free
  })
}

/** A column of a CREATE TABLE. */
export interface ColumnDefinition {
  name: string
  type: string
  isRequired?: boolean
}

export const definitions = (columns: ColumnDefinition[], quoted: (name: string) => string): string[] =>
  columns.map(({ name, type, isRequired }) => `${quoted(name)} ${type}${isRequired ? ' NOT NULL' : ''}`)

export type Definer = (fields: Fitted[], remarks: Remarks) => ColumnDefinition[]

export const definer =
  (naming: Naming, typeOf: (field: Fitted, remarks: Remarks) => string): Definer =>
  (fields, remarks) =>
    namesFor(fields, naming, remarks).map((name, place) => ({
      name,
      type: typeOf(fields[place], remarks),
      isRequired: fields[place].facts?.isFilled,
    }))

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

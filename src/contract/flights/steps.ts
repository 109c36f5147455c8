import type { FlightChoice } from '../flights.ts'
import type { Period } from '../period.ts'
import type { Step, StepSettings } from '../steps.ts'
import type { Filter } from '../view.ts'
import type { Inquiry } from './card.ts'
import { type Field, take } from './columns.ts'

type Figure = StepSettings['group']['measures'][number]

/** The US Department of Transportation counts a flight as late from this many minutes on. */
export const LATE = 15

export const compute = (name: string, expression: string): Step => ({ kind: 'compute', name, expression })
export const keep = (...conditions: Filter[]): Step => ({ kind: 'filter', conditions })
export const group = (by: string[], ...measures: Figure[]): Step => ({ kind: 'group', by, measures })
export const sum = (column: string, name = column): Figure => ({ of: 'sum', column, name })
export const present = (column: string): Filter => ({ column, op: 'present' })
export const atLeast = (column: string, least: number): Filter => ({ column, op: '>=', value: String(least) })
export const FLIGHTS: Figure = { of: 'count', name: 'Flights' }

/** Ties keep their order, which after a group is that of its keys. */
export const largest = (column: string, rows: number): Step[] => [
  { kind: 'sort', by: [{ column, descending: true }] },
  { kind: 'limit', rows },
]

/** Missing where there is nothing to divide by. */
export const ratio = (name: string, part: string, whole: string): Step =>
  compute(name, `${part} / nullif(${whole}, 0)`)

export const MAKE_DATE: Step = {
  kind: 'make-date',
  year: 'Year',
  month: 'Month',
  day: 'DayofMonth',
  name: 'Date',
  misfits: 'missing',
}

export const ROUTE: Step = compute('Route', "Origin || ' to ' || Dest")

/** Each test holds if one of its fields has one of its codes: the one given, or that in capitals. */
export function testsOf({
  origin,
  dest,
  airport,
  carrier,
}: FlightChoice): [fields: Field[], codes: string[]][] {
  const tests: [Field[], string | undefined][] = [
    [['Origin'], origin],
    [['Dest'], dest],
    [['Origin', 'Dest'], airport],
    [['UniqueCarrier'], carrier],
  ]
  return tests.flatMap(([fields, code]) => (code ? [[fields, [...new Set([code, code.toUpperCase()])]]] : []))
}

export const fieldsOf = (choice: FlightChoice): Field[] => testsOf(choice).flatMap(([fields]) => fields)

export const chosen = (choice: FlightChoice): Step[] =>
  testsOf(choice).map(([fields, values]) => ({
    kind: 'filter',
    conditions: fields.map((column) => ({ column, op: 'in', values })),
    ...(fields.length > 1 && { any: true }),
  }))

/** The test of the year alone lets whole files be skipped. */
export function inPeriod(period: Period | null): Step[] {
  if (!period) return []
  const [from, to] = [period.from, period.to].map((month) => Number(month.replace('-', '')))
  const [first, last] = [from, to].map((month) => String(Math.floor(month / 100)))
  return [
    {
      kind: 'filter',
      conditions: [{ column: 'Year', op: 'between', from: first, to: last, closed: true }],
      expression: `Year * 100 + Month BETWEEN ${from} AND ${to}`,
    },
  ]
}

/** These fields of the flights that the report is about. `before` sees all flights. */
export function inScope({ columns, only, period }: Inquiry, fields: Field[], before: Step[] = []): Step[] {
  const dated: Field[] = period ? ['Year', 'Month'] : []
  return [
    ...take(columns, [...fields, ...fieldsOf(only), ...dated]),
    ...before,
    ...chosen(only),
    ...inPeriod(period),
  ]
}

const WILDCARDS: Record<string, string> = { '*': '.*', '?': '.' }

export function withoutPlaceholders(placeholders: string[]): Step {
  const { patterns = [], values = [] } = Object.groupBy(placeholders, (entry) =>
    /[*?]/.test(entry) ? 'patterns' : 'values',
  )
  return {
    kind: 'missing',
    columns: ['TailNum'],
    values: ['', ...values],
    patterns: patterns.map(
      (entry) => `(?i)${entry.replace(/[\\^$.*+?()[\]{}|]/g, (mark) => WILDCARDS[mark] ?? `\\${mark}`)}`,
    ),
  }
}

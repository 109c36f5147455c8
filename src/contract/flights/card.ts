import type { ChartSpec } from '../charts.ts'
import type { Column } from '../columns.ts'
import type { FlightChoice, FlightsOptions, PlaneColumns } from '../flights.ts'
import type { ModelSpec, Regression } from '../regression.ts'
import type { Step, TableRef } from '../steps.ts'

/** What a card is made from, and how it runs its steps on the flights. */
export interface Inquiry extends FlightsOptions {
  columns: Column[]
  planes: (PlaneColumns & { table: TableRef }) | null
  /** These columns of a short result, in its order and in text form. */
  rows(steps: Step[], columns: string[]): Promise<(string | null)[][]>
  fit(steps: Step[], model: ModelSpec): Promise<Regression>
}

interface CardRow {
  label: string
  /** The length of its bar. */
  size: number
  cells: string[]
  /** The one that the takeaway is about. */
  chosen?: boolean
  /** The flights that it stands for. */
  choice?: FlightChoice
}

/** One part of the report. `figures` is what the JSON gives; the rest shows them. */
export interface Card<Figures = unknown> {
  figures: Figures
  /** What opening the card gives, with the chart or the model of their result. */
  steps: Step[]
  chart?: ChartSpec
  regression?: Regression
  takeaway: string
  headline?: { name: string; value: string; detail?: string }[]
  table?: { headings: string[]; rows: CardRow[] }
  note?: string
}

/** Or why the data cannot support it. */
export type Made<Figures = unknown> = Card<Figures> | string

export type Reader<Value> = [column: string, read: (text: string | null) => Value]
export type Read<Readers> = {
  [Key in keyof Readers]: Readers[Key] extends Reader<infer Value> ? Value : never
}

export const text = (column: string): Reader<string> => [column, (value) => value ?? '']
/** A sum of nothing is 0. */
export const count = (column: string): Reader<number> => [column, Number]
export const number = (column: string): Reader<number | null> => [
  column,
  (value) => (value !== null && Number.isFinite(Number(value)) ? Number(value) : null),
]

/** The result of steps, with an object for each row. */
export async function read<Readers extends Record<string, Reader<unknown>>>(
  inquiry: Inquiry,
  steps: Step[],
  readers: Readers,
): Promise<Read<Readers>[]> {
  const entries = Object.entries(readers)
  const rows = await inquiry.rows(
    steps,
    entries.map(([, [column]]) => column),
  )
  return rows.map(
    (row) =>
      Object.fromEntries(entries.map(([key, [, parse]], at) => [key, parse(row[at])])) as Read<Readers>,
  )
}

export const total = <Key extends string>(rows: Record<Key, number>[], key: Key): number =>
  rows.reduce((sum, row) => sum + row[key], 0)

/** The first of those with the highest value. */
export const highest = <Row>(rows: Row[], value: (row: Row) => number): Row =>
  rows.reduce((best, row) => (value(row) > value(best) ? row : best))

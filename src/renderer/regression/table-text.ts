import type { Column } from '../../contract/columns.ts'
import type { Regression } from '../../contract/regression.ts'
import { headerLine, valueLines } from '../data/clipboard-text.ts'

const COLUMNS = ['Term', 'Estimate', 'Standard error', 't', 'p', '95% from', '95% to'].map(
  (name, place) => ({ name, type: { kind: place === 0 ? 'text' : 'float' } }) as Column,
)

/** The coefficients for a spreadsheet, with every digit. A collinear term has its name only. */
export function tableText({ terms, collinear }: Regression): string {
  const rows = [
    ...terms.map(({ name, estimate, standardError, t, p, interval }) => [
      name,
      estimate,
      standardError,
      t,
      p,
      ...(interval ?? []),
    ]),
    ...collinear.map(({ name }) => [name]),
  ]
  const values = COLUMNS.map((_, place) => rows.map((row) => row[place]?.toString() ?? null))
  return [headerLine(COLUMNS), ...valueLines(COLUMNS, values)].join('\n')
}

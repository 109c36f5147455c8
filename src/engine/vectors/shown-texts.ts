import type { DataType } from '../../contract/data-type.ts'
import { withEra } from '../text/days.ts'
import { shortened } from '../text/words.ts'
import { speller, type Speller } from './value-texts.ts'
import type { Vector } from './vector.ts'

export const SHOWN_CHARACTERS = 1000
const NOT_FINITE: Partial<Record<string, string>> = { NaN: 'nan', Infinity: 'inf', '-Infinity': '-inf' }

/** Respells what `String` makes of a number. */
export const gridFloat = (text: string): string => NOT_FINITE[text] ?? text.replace(/^-?\d+$/, '$&.0')

/** In the grid's text form. `enough` is as for `speller`. */
export function gridSpeller(type: DataType, vector: Vector, enough?: number): Speller {
  const spell = speller(type, vector, enough)
  if (type.kind === 'float') return (index) => gridFloat(spell(index))
  if (type.kind !== 'date' && type.kind !== 'timestamp') return spell
  const zone = type.kind === 'timestamp' && type.zone ? '+00' : ''
  return (index) => withEra(spell(index)) + zone
}

/** The first rows of some columns, for a preview. */
export function firstRows(
  columns: Vector[],
  spellerAt: (place: number) => Speller,
  count: number,
): (string | null)[][] {
  const rows = Array.from({ length: Math.min(count, columns[0].length) }, (): (string | null)[] => [])
  for (const [place, { present }] of columns.entries()) {
    const spell = spellerAt(place)
    let index = 0
    for (const [slot, row] of rows.entries())
      row.push(present?.[slot] === 0 ? null : shortened(spell(index++), SHOWN_CHARACTERS))
  }
  return rows
}

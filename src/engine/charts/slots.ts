import type { Dimension, Slot } from '../../contract/charts.ts'
import { textForm, quoteText } from '../query/sql.ts'
import { counted, formatCount, shortened } from '../text/words.ts'
import type { Role } from './roles.ts'

/** Gives the rows of a query, with lists as arrays. */
export type Ask = <Row extends unknown[]>(sql: string) => Promise<Row[]>

/** A channel's slots, and how the cells of the table `cells` fall into them. */
export interface Slotting {
  dimension: Dimension
  /** The SQL for a cell's slot, or else for why it has none. */
  sql: string
  notes: string[]
}

/** Why rows have no slot. */
export const LEFT_OUT = { missing: -1, notFinite: -2, notPositive: -3 } as const

export const MISSING_SLOT: Slot = { label: '(missing)', value: null }
const LABEL_CHARACTERS = 120
/** A longer value could not be told from others by its label, and would make a huge filter. */
const VALUE_CHARACTERS = 2000

/** The leading values each get a slot, in their own order, and the rest share one. */
export async function categorySlots(
  role: Role,
  ask: Ask,
  leading: { order: string; words: string },
): Promise<Slotting> {
  const { channel, column, categories, title } = role
  const text = textForm(channel, column.type)
  const found = await ask<[string | null, bigint, bigint]>(`
    SELECT value, different, row_number() OVER (ORDER BY value NULLS LAST) FROM (
      SELECT ${text} AS value, count(*) OVER () AS different, coalesce(length(value), 0) > ${VALUE_CHARACTERS} AS long,
        row_number() OVER (ORDER BY long, ${leading.order}, value) AS place
      FROM cells GROUP BY 1 QUALIFY place <= ${categories}
    ) ORDER BY place`)
  const different = Number(found[0]?.[1] ?? 0)
  const short = found.filter(([value]) => [...(value ?? '')].length <= VALUE_CHARACTERS)
  const values = (short.length < different ? short.slice(0, categories - 1) : short)
    .sort((one, other) => Number(one[2] - other[2]))
    .map(([value]) => value)
  const slots: Slot[] = values.map((value) =>
    value === null ? MISSING_SLOT : { value, label: shortened(value, LABEL_CHARACTERS) || '(empty)' },
  )
  const cases = values.map(
    (value, index) => `WHEN ${text} ${value === null ? 'IS NULL' : `= ${quoteText(value)}`} THEN ${index}`,
  )
  const folded = different - values.length
  return {
    dimension: {
      kind: 'categories',
      slots: folded > 0 ? [...slots, { label: `Other (${formatCount(folded)})` }] : slots,
    },
    sql: values.length > 0 ? `CASE ${cases.join(' ')} ELSE ${values.length} END` : '0::INTEGER',
    notes:
      folded > 0
        ? [
            `Of ${counted(different, 'value')} of ${title}, the ${values.length} ${leading.words} are named, and the rest are Other.`,
          ]
        : [],
  }
}

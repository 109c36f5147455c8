import { placeOf } from '../../contract/chart-brush.ts'
import type { Range, Slot } from '../../contract/charts.ts'
import { isTemporal } from '../../contract/columns.ts'
import { condition } from '../query/conditions.ts'
import type { SqlColumn } from '../query/relation.ts'
import { withLeadingZero } from '../query/sql.ts'
import type { Grain } from './grain.ts'
import { numberScale, type Scale, type Survey } from './number-slots.ts'
import { isLog, type Role } from './roles.ts'
import { type Ask, LEFT_OUT, MISSING_SLOT, type Slotting } from './slots.ts'
import { timeScale } from './time-slots.ts'

const LISTED_VALUES = 1000

async function surveyOf(
  { channel: cell, column, tail }: Role,
  isShown: string,
  ask: Ask,
): Promise<Survey & { hasMissing: boolean }> {
  const text = (value: string): string => `${withLeadingZero(value, column.type)}::VARCHAR`
  const [[distinct, values, max, low, high, hasMissing]] = await ask<
    [bigint, string[] | null, string, string, string, boolean]
  >(`
    SELECT count(*), list_transform(min(value, ${LISTED_VALUES}), lambda item: ${text('item')}), ${text('max(value)')},
      ${text(`min(value) FILTER (share > ${tail})`)}, ${text(`min(value) FILTER (share >= ${1 - tail} - 1e-12)`)},
      EXISTS (FROM cells WHERE ${cell} IS NULL)
    FROM (
      SELECT ${cell} AS value, sum(sum(n)::DOUBLE) OVER (ORDER BY value) / sum(sum(n)::DOUBLE) OVER () AS share
      FROM cells WHERE ${isShown} GROUP BY 1
    )`)
  return {
    distinct: Number(distinct),
    values: values ?? [],
    min: values?.[0] ?? '',
    max,
    bulk: [low, high],
    hasMissing,
  }
}

/** A binary search that compares just as the slots' filters do, so that both pick the same rows. */
function search(cell: SqlColumn, starts: string[], from = 0, to = starts.length): string {
  if (to - from <= 1) return String(from)
  const middle = (from + to) >> 1
  const isBelow = condition(cell, { column: cell.name, op: '<', value: starts[middle] })
  return `CASE WHEN ${isBelow} THEN ${search(cell, starts, from, middle)} ELSE ${search(cell, starts, middle, to)} END`
}

/** The bins at the ends of a zoom, or of a double's reach, hold only what lies within it. */
function clipped(slot: Slot, { from, to, closed }: Range): Slot {
  const { range, at } = slot
  if (!range || !at || range.from === range.to) return slot
  const [cutsStart, cutsEnd] = [placeOf(from) > at[0], placeOf(to) < at[1]]
  return {
    ...slot,
    range: { ...range, ...(cutsStart && { from }), ...(cutsEnd && { to, closed }) },
    at: [cutsStart ? placeOf(from) : at[0], cutsEnd ? placeOf(to) : at[1]],
  }
}

const ALL_DOUBLES: Range = { from: String(-Number.MAX_VALUE), to: String(Number.MAX_VALUE), closed: true }

/** The slots of numbers or times. */
export async function scaleSlots(role: Role, grain: Grain, ask: Ask): Promise<Slotting> {
  const { channel, column, axis, title } = role
  const isTime = isTemporal(column.type)
  const cell: SqlColumn = { ...column, sql: channel, type: isTime ? { kind: 'float' } : column.type }
  const reasons: [test: string, reason: number][] = []
  if (cell.type.kind === 'float') reasons.push([`NOT isfinite(${channel})`, LEFT_OUT.notFinite])
  if (isLog(role)) reasons.push([`${channel} <= 0`, LEFT_OUT.notPositive])
  const isShown = [`${channel} IS NOT NULL`, ...reasons.map(([test]) => `NOT (${test})`)].join(' AND ')
  const survey = await surveyOf(role, isShown, ask)

  const none: Scale = { kind: role.style === 'groups' ? 'ordered' : 'numbers', slots: [], starts: [] }
  const { starts, seconds, ...dimension } =
    survey.distinct === 0 ? none : (isTime ? timeScale : numberScale)(role, grain, survey)
  dimension.slots = dimension.slots.map((slot) => clipped(slot, axis.range ?? ALL_DOUBLES))
  // Neighbours among 64-bit integers can be the same double, and then have no places of their own on a scale.
  if (dimension.slots.some(({ at }, index, all) => at && at[0] === all[index - 1]?.at?.[0]))
    dimension.kind = 'ordered'

  const showsMissing = survey.hasMissing && dimension.kind === 'ordered'
  if (showsMissing) dimension.slots.push(MISSING_SLOT)
  reasons.unshift([`${channel} IS NULL`, showsMissing ? starts.length : LEFT_OUT.missing])
  const found = seconds ? `floor((${channel} - (${starts[0]})) / ${seconds})` : search(cell, starts)
  const tails = dimension.slots.filter(({ tail }) => tail).map(({ label }) => label)
  return {
    dimension,
    sql: `CASE ${reasons.map(([test, slot]) => `WHEN ${test} THEN ${slot}`).join(' ')} ELSE ${found} END`,
    notes:
      tails.length > 0 && dimension.kind === 'numbers'
        ? [`Not to scale: ${title} ${tails.join(', and ')}.`]
        : [],
  }
}

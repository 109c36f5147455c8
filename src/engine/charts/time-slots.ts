import type { Slot } from '../../contract/charts.ts'
import { SECONDS_PER_DAY } from '../columns/times.ts'
import { keyText, secondsToKey } from '../profile/scale.ts'
import { checkPeriods, type Grain } from './grain.ts'
import type { Scale, Survey } from './number-slots.ts'
import {
  type Period,
  periodAt,
  periodLabel,
  periodName,
  periodOver,
  PERIODS,
  periodStart,
  secondsIn,
} from './periods.ts'
import { isAxis, type Role } from './roles.ts'

/** With this many months, weeks would add little but their part-filled ends. */
const ENOUGH_MONTHS = 18
const MONTH: Period = { unit: 'month', count: 1 }

function periodFor({ axis, bins }: Role, grain: Grain, { min, max, values, distinct }: Survey): Period {
  const least = periodOver(grain.width)
  if (axis.unit)
    return secondsIn({ unit: axis.unit, count: 1 }) < grain.width ? least : { unit: axis.unit, count: 1 }
  const span = Number(max) - Number(min)
  // Monthly figures, dated the first of each month, are not days with gaps between them.
  const isStart = (time: number, period: Period): boolean =>
    periodStart(periodAt(time, period), period) === time
  const own = PERIODS.findLast(
    (period) =>
      period.count === 1 &&
      distinct > 1 &&
      distinct === values.length &&
      values.every((time) => isStart(Number(time), period)),
  )
  const period = periodOver(Math.max(span / bins, secondsIn(own ?? least), grain.width))

  return period.unit === 'week' && own?.unit !== 'week' && span >= ENOUGH_MONTHS * secondsIn(MONTH)
    ? MONTH
    : period
}

export function timeScale(role: Role, grain: Grain, survey: Survey): Scale {
  const { type } = role.column
  const period = periodFor(role, grain, survey)
  const [first, last] = [survey.min, survey.max].map((time) => periodAt(Number(time), period))
  checkPeriods(role, last - first + 1)
  const text = (time: number): string => keyText(secondsToKey(time, type), type)
  const isOneValue = type.kind === 'date' && secondsIn(period) === SECONDS_PER_DAY
  const slots = Array.from({ length: last - first + 1 }, (_, index): Slot => {
    const [start, end] = [0, 1].map((next) => periodStart(first + index + next, period))
    const range = { from: text(start), to: text(isOneValue ? start : end), closed: isOneValue }
    return { label: periodLabel(start, period), range, at: [start, end] }
  })
  const seconds = secondsIn(period) < secondsIn(MONTH) ? secondsIn(period) : undefined
  const starts = slots.map(({ at }) => String(at![0]))
  return { kind: isAxis(role) ? 'times' : 'ordered', slots, starts, seconds, period: periodName(period) }
}

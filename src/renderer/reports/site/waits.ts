import { type Latency, type Promptness, type Share, WAIT_STEPS } from '../../../contract/stack-exchange.ts'
import type { Plot, Scale, Series, Tick } from '../../charts/plot.ts'
import { counted, formatCount, formatShare } from '../../ui/format.ts'

export const UNIT_SECONDS = { minute: 60, hour: 3600, day: 86_400, week: 604_800, year: 31_557_600 }
const { minute, hour, day, week, year } = UNIT_SECONDS
/** Each is used below the limit beside it. */
const UNITS: [name: string, seconds: number, limit: number][] = [
  ['second', 1, 59.5],
  ['minute', minute, 59.5 * minute],
  ['hour', hour, day],
  ['day', day, year],
  ['year', year, Infinity],
]
const LANDMARKS: [number, string][] = [
  [1, '1 s'],
  [minute, '1 min'],
  [hour, '1 hour'],
  [day, '1 day'],
  [week, '1 week'],
  [year / 12, '1 month'],
  [year, '1 year'],
]

export const NO_VALUE = '–'

export function formatWait(seconds: number | null): string {
  if (seconds === null) return NO_VALUE
  if (seconds % week === 0) return counted(seconds / week, 'week')
  const [name, size] = UNITS.find(([, , limit]) => seconds < limit)!
  const amount = seconds / size
  return counted(Number(amount < 1 ? amount.toPrecision(1) : amount.toFixed(amount < 10 ? 1 : 0)), name)
}

export const formatAnswered = ({ answered, eligible }: Share): string =>
  eligible ? formatShare(answered, eligible) : NO_VALUE

const describeAnswered = (share: Share): string =>
  share.eligible
    ? `${formatAnswered(share)} (${formatCount(share.answered)} of ${formatCount(share.eligible)})`
    : 'no question is old enough'

export const describePromptness = (group: Promptness): string =>
  `${counted(group.questions, 'question')} · ${formatAnswered(group)} in a day · median ${formatWait(group.medianSeconds)}`

export const shareWithin = (
  { answeredWithin }: Pick<Latency, 'answeredWithin'>,
  time: number,
): Share | undefined => answeredWithin.find(({ seconds }) => seconds === time)

/** Where a wait lies on the log scale, on which `WAIT_STEPS` are 0, 1, 2 and so on. */
export function stepOf(seconds: number): number {
  const [atHour, atDay] = [hour, day].map((time) => WAIT_STEPS.indexOf(time))
  return atHour + ((atDay - atHour) * Math.log(seconds / hour)) / Math.log(day / hour)
}

/** A place along the bottom of a chart of `WAIT_STEPS`, kept inside it. */
export const placeOf = (seconds: number): number =>
  Math.min(Math.max(stepOf(seconds), -0.5), WAIT_STEPS.length - 1)

export const WAIT_TICKS: Tick[] = LANDMARKS.map(([seconds, label]) => ({ at: stepOf(seconds), label }))

export const SHARE_SCALE: Scale = { min: 0, max: 1, format: (share) => `${Math.round(100 * share)}%` }

/** Runs from the landmark below the shortest of some steps to the one above the longest. */
export function waitScale(steps: number[]): Scale {
  const [low, high] = [Math.min(...steps), Math.max(...steps)]
  const min = WAIT_TICKS.findLast(({ at }) => at < low)?.at ?? low
  const max = WAIT_TICKS.find(({ at }) => at > high)?.at ?? high
  return steps.length > 0 ? { min, max, ticks: WAIT_TICKS, format: String } : { ticks: [] }
}

export function answeredCurve(latency: Pick<Latency, 'answeredWithin'>, name: string, color: string): Series {
  const shares = WAIT_STEPS.map((seconds) => shareWithin(latency, seconds)!)
  return {
    name,
    color,
    shape: 'line',
    values: shares.map(({ share }) => share),
    describe: (index) => `${name}: ${describeAnswered(shares[index])}`,
  }
}

export const answeredPlot = (series: Series[]): Plot => ({
  titles: WAIT_STEPS.map((seconds) => `Within ${formatWait(seconds)}`),
  axis: { ticks: WAIT_TICKS },
  scale: SHARE_SCALE,
  series,
})

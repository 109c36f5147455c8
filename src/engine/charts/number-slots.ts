import type { Dimension, Slot } from '../../contract/charts.ts'
import { floorDivide } from '../profile/scale.ts'
import type { Grain } from './grain.ts'
import { logEdges, multipleText, type NumberStep, stepOver, stepsBelow, widthOf } from './number-steps.ts'
import { isAxis, isLog, type Role } from './roles.ts'

/** Of the values that can be shown, in text form. */
export interface Survey {
  distinct: number
  /** The least ones, rising: all, unless they are many. */
  values: string[]
  min: string
  max: string
  /** The ends without the role's tails. */
  bulk: [low: string, high: string]
}

export interface Scale extends Dimension {
  /** The least value of each slot, for comparing cells with. */
  starts: string[]
  /** Set where the slots are all this many seconds long, and so need no search. */
  seconds?: number
}

/** Tails are gathered where the bulk of the rows would get less of the axis than this. */
const BULK_SHARE = 0.4
/** Finer steps than this share of a value would be lost in a double's digits. */
const FINEST = 1e-13
/** Decimals and floats with more different values than this are amounts, and not groups. */
const FEW_FRACTIONS = 24

const divisor = (one: bigint, other: bigint): bigint => (other === 0n ? one : divisor(other, one % other))
const wholeLabel = (text: string): string => text.replace(/\.0$/, '')
const grouped = (text: string): string =>
  /^-?\d{5}/.test(text) ? text.replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ',')) : text

/** With the integers between them that no row has, where they are evenly spaced and few are absent. */
function withGaps(values: string[], most: number): string[] {
  const whole = values.map(BigInt)
  const step = whole.reduce((common, value) => divisor(common, value - whole[0]), 0n) || 1n
  const length = Number((whole.at(-1)! - whole[0]) / step) + 1
  if (length > Math.min(most, 2 * values.length)) return values
  return Array.from({ length }, (_, index) => String(whole[0] + BigInt(index) * step))
}

function ownSlots(role: Role, found: string[]): Scale {
  const starts = role.column.type.kind === 'integer' ? withGaps(found, role.values) : found
  const slots = starts.map((value): Slot => {
    const label = wholeLabel(value)
    if (role.style === 'groups') return { label, value }
    return { label, range: { from: value, to: value, closed: true }, at: [Number(value), Number(value)] }
  })
  return role.style === 'groups'
    ? { kind: 'ordered', slots, starts }
    : { kind: 'numbers', slots, starts, log: isLog(role) }
}

function binBetween(from: string, to: string, isWhole: boolean): Slot {
  const at: Slot['at'] = [Number(from), Number(to)]
  const range = { from, to, closed: false }
  if (!isWhole) return { label: `${grouped(from)} to under ${grouped(to)}`, range, at }
  const last = String(stepsBelow(to, { digit: 1, power: 0 }) - 1n)
  return { label: last === from ? grouped(from) : `${grouped(from)} to ${grouped(last)}`, range, at }
}

const binsBetween = (edges: string[], isWhole: boolean): Slot[] =>
  edges.slice(1).map((to, index) => binBetween(edges[index], to, isWhole))

function stepFor({ column: { type }, bins, axis }: Role, grain: Grain, [low, high]: string[]): NumberStep {
  const size = Math.max(Math.abs(Number(low)), Math.abs(Number(high)))
  const least = type.kind === 'float' ? size * FINEST : Number(`1e${-(type.scale ?? 0)}`)
  const span =
    type.kind === 'integer'
      ? Number(BigInt(high) - BigInt(low) + 1n) / bins
      : Number(high) / bins - Number(low) / bins
  const width = span || (type.kind === 'float' ? size / 10 : 0)
  // Asked for a number of bins, the nearest round step is better than the next wider.
  const step = stepOver(Math.max(width * (axis.bins ? 0.7 : 1), least, grain.width) || 1)
  // Cells of two do not make up a bin of five.
  if (step.digit === 5 && grain.width === widthOf({ ...step, digit: 2 }))
    return { digit: 1, power: step.power + 1 }
  // A zoom's ends are often multiples of five, which steps of two would straddle.
  return axis.range && step.digit === 2 && widthOf(step) > grain.width ? { ...step, digit: 1 } : step
}

function linearSlots(role: Role, grain: Grain, { min, max, bulk }: Survey): Slot[] {
  const { column } = role
  const isWhole = column.type.kind === 'integer'
  const share = (Number(bulk[1]) / 2 - Number(bulk[0]) / 2) / (Number(max) / 2 - Number(min) / 2)
  const gathers = share > 0 && share < BULK_SHARE
  const ends = gathers ? bulk : [min, max]
  const step = stepFor(role, grain, ends)
  const [lowest, low, high, highest] = [min, ...ends, max].map((text) => stepsBelow(text, step))
  // A tail begins at a rounder number, and is not worth gathering if it has only a few bins.
  const round = role.bins < 20 ? 1n : step.digit === 5 ? 2n : 5n
  const [start, end] = [floorDivide(low, round) * round, (floorDivide(high, round) + 1n) * round - 1n]
  const [first, last] = [start - lowest > 3n ? start : lowest, highest - end > 3n ? end : highest]
  function edge(count: bigint): string {
    const text = multipleText(count, step)
    return column.type.kind === 'float' ? String(Number(text)) : text
  }
  const edges = Array.from({ length: Number(last - first) + 2 }, (_, index) => edge(first + BigInt(index)))
  const slots = binsBetween(edges, isWhole).map((slot): Slot => {
    if (!isWhole || widthOf(step) > 1) return slot
    const { from } = slot.range!
    return { ...slot, range: { from, to: from, closed: true }, at: [Number(from) - 0.5, Number(from) + 0.5] }
  })
  const tail = (from: string, to: string, label: string): Slot => ({
    ...binBetween(from, to, isWhole),
    label,
    tail: true,
  })
  return [
    ...(first > lowest ? [tail(edge(lowest), edges[0], `under ${grouped(edges[0])}`)] : []),
    ...slots,
    ...(last < highest ? [tail(edges.at(-1)!, edge(highest + 1n), `from ${grouped(edges.at(-1)!)} up`)] : []),
  ]
}

export function numberScale(role: Role, grain: Grain, survey: Survey): Scale {
  const isWhole = role.column.type.kind === 'integer'
  const most = isWhole || role.style === 'series' ? role.values : Math.min(role.values, FEW_FRACTIONS)
  if (grain.width === 0 && survey.distinct <= most && !(isLog(role) && role.style === 'groups'))
    return ownSlots(role, survey.values)
  const slots = isLog(role)
    ? binsBetween(logEdges(Number(survey.min), Number(survey.max), role.bins, isWhole), isWhole)
    : linearSlots(role, grain, survey)
  const starts = slots.map(({ range }) => range!.from)
  return { kind: isAxis(role) ? 'numbers' : 'ordered', slots, starts, log: isLog(role) }
}

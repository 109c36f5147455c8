import { channelAxis } from './chart-text.ts'
import {
  type Axis,
  CHANNELS,
  CHART_KINDS,
  type ChartKind,
  type ChartSpec,
  MAX_BINS,
  MAX_QUANTILES,
} from './charts.ts'
import { type Column, isNumeric, isTemporal } from './columns.ts'
import { formatCount } from './count-words.ts'
import { plainCopy } from './plain-copy.ts'
import { AGGREGATES } from './steps.ts'

type Typed = Pick<Column, 'name' | 'type'>
/** How many different values columns have, by name, where that is known. */
type DistinctCounts = Partial<Record<string, number>>

/** Up to this many different integers are groups, as hours and years are, and not amounts. */
const FEW_INTEGERS = 31
const GROUP_NAME = /(^|[^a-z])(year|quarter|month|week|weekday|day|hour)$|^dayof(week|month)$/i

const axisOf = (column?: Typed): Axis | undefined => column && { column: column.name }
export const isScaled = ({ type }: Typed): boolean => isNumeric(type) || isTemporal(type)

function isAmount({ name, type }: Typed, distinct: DistinctCounts = {}): boolean {
  if (!isNumeric(type) || type.kind !== 'integer') return isNumeric(type)
  const count = Object.hasOwn(distinct, name) ? distinct[name] : undefined
  return count === undefined ? !GROUP_NAME.test(name) : count > FEW_INTEGERS
}

/** A sensible chart of the columns that a user picked, in order. Those that find no place are passed over. */
export function suggestChart(columns: Typed[], distinct?: DistinctCounts): ChartSpec {
  const amounts = columns.filter((column) => isAmount(column, distinct))
  const time = columns.find(({ type }) => isTemporal(type))
  const groups = columns.filter((column) => column !== time && !amounts.includes(column))
  const split = (spec: ChartSpec, [color, facet]: (Typed | undefined)[]): ChartSpec =>
    plainCopy({ ...spec, color: color?.name, facet: facet?.name })
  const measure = amounts[0] && ({ of: 'mean', column: amounts[0].name } as const)
  const [first, second] = groups

  if (time) return split({ kind: 'line', x: axisOf(time), measure }, groups)
  if (amounts.length > 1)
    return split({ kind: 'scatter', x: axisOf(amounts[0]), y: axisOf(amounts[1]) }, [
      ...groups,
      ...amounts.slice(2),
    ])
  if (amounts.length === 1) {
    if (columns[0] === amounts[0] && groups.length !== 1)
      return split({ kind: 'histogram', x: axisOf(amounts[0]) }, groups)
    return groups.length === 1
      ? { kind: 'box', x: axisOf(first), y: axisOf(amounts[0]) }
      : split({ kind: 'heat', x: axisOf(first), y: axisOf(second), measure }, [undefined, groups[2]])
  }
  if (groups.length === 2) return { kind: 'heat', x: axisOf(first), y: axisOf(second) }
  return split({ kind: 'bar', x: axisOf(first) }, groups.slice(1))
}

/** The same columns in a chart of another kind. A place that none of them suits is left empty. */
export function asKind(spec: ChartSpec, kind: ChartKind, columns: Typed[]): ChartSpec {
  if (kind === spec.kind) return spec
  const measured = spec.measure?.column === undefined ? undefined : { column: spec.measure.column }
  let spare = [spec.x, spec.y, measured].filter((axis) => axis !== undefined)
  function take(suits: (column: Typed) => boolean, from = spare): Axis | undefined {
    const found = from.find((axis) => columns.some((each) => each.name === axis.column && suits(each)))
    spare = spare.filter((axis) => axis !== found)
    return found && { ...found, bins: undefined }
  }
  const takeNumbers = (): Axis | undefined => take(({ type }) => isNumeric(type), spare.toReversed())
  const kept = { kind, color: spec.color, facet: spec.facet }

  if (kind === 'histogram') return plainCopy({ ...kept, x: take(isAmount) ?? take(isScaled) })
  if (kind === 'box' || kind === 'bands') {
    const y = kind === 'bands' && spare.length === 1 && !measured && !spec.y ? undefined : takeNumbers()
    return plainCopy({ ...kept, y, x: spare[0], scale: spec.y && spec.scale })
  }
  if (kind === 'scatter') return plainCopy({ ...kept, x: take(isScaled), y: takeNumbers() })
  const x = take(() => true)
  if (kind === 'heat') {
    if (spec.kind === 'scatter' || spec.color === undefined)
      return plainCopy({ ...kept, x, y: take(() => true) })
    const measure = spec.measure ?? meanOf(takeNumbers())
    return plainCopy({ ...kept, x, y: { column: spec.color }, color: undefined, measure })
  }
  const color = spec.color ?? (spec.kind === 'heat' ? spec.y?.column : undefined)
  const measure = spec.measure ?? (spec.kind === 'heat' ? undefined : meanOf(takeNumbers()))
  return plainCopy({ ...kept, x, color, measure, stack: kind === 'line' ? undefined : spec.stack })
}

const meanOf = (axis?: Axis): ChartSpec['measure'] => axis && { of: 'mean', column: axis.column }

/** Whether a bar, line, area or heat map can be of this. The rows of a chart have no order, so no first or last. */
export const isChartMeasure = (of: keyof typeof AGGREGATES): boolean => of !== 'first' && of !== 'last'

/** The measure of a chart that shows one. */
export const measureOf = ({ kind, measure }: ChartSpec): ChartSpec['measure'] =>
  ['bar', 'line', 'area', 'heat'].includes(kind) ? measure : undefined

/** Whether the parts of a bar add up to its whole, so that they can be stacked. */
export const isAdditive = (spec: ChartSpec): boolean =>
  ['count', 'sum'].includes(measureOf(spec)?.of ?? 'count')

const usesY = ({ kind }: ChartSpec): boolean => ['box', 'bands', 'heat', 'scatter'].includes(kind)

/** The columns that a chart reads. */
export function chartColumns(spec: ChartSpec): string[] {
  const names = CHANNELS.map((channel) => channelAxis(spec, channel)?.column)
  return [...new Set([...names, usesY(spec) ? spec.y?.column : undefined, measureOf(spec)?.column])].filter(
    (name) => name !== undefined,
  )
}

const isShare = (at = NaN): boolean => at >= 0 && at <= 1

/** Why a chart cannot be drawn of these columns, as a sentence. */
export function chartProblem(spec: ChartSpec, columns: Typed[]): string | null {
  const { kind, x, y, quantiles } = spec
  const named = (name: string): Typed | undefined => columns.find((column) => column.name === name)
  const holdsNumbers = (name: string): boolean => isNumeric(named(name)!.type)
  const absent = chartColumns(spec).find((name) => !named(name))
  if (absent !== undefined) return `There is no column ${absent}.`
  if (!x && kind !== 'box') return 'Choose a column for the X axis.'
  if (!y && usesY(spec)) return `Choose a column${kind === 'heat' ? '' : ' of numbers'} for the Y axis.`
  if (x && (kind === 'histogram' || kind === 'scatter') && !isScaled(named(x.column)!))
    return `A ${CHART_KINDS[kind].toLowerCase()} needs numbers or times along X, and ${x.column} holds neither.`
  if (y && usesY(spec) && kind !== 'heat' && !holdsNumbers(y.column))
    return `The Y axis needs numbers, and ${y.column} holds none.`
  for (const axis of [x, channelAxis(spec, 'y')]) {
    if (axis?.bins !== undefined && !(axis.bins >= 1 && axis.bins <= MAX_BINS))
      return `Choose from 1 to ${formatCount(MAX_BINS)} bins.`
    if (axis?.scale === 'log' && !holdsNumbers(axis.column))
      return `A log scale needs numbers, and ${axis.column} holds none.`
  }
  if (kind === 'bands' && quantiles) {
    const rises = quantiles.every((at, index) => isShare(at) && (index === 0 || at > quantiles[index - 1]))
    if (!rises || quantiles.length === 0 || quantiles.length > MAX_QUANTILES)
      return `Give up to ${MAX_QUANTILES} quantiles from 0 to 1, in rising order.`
  }
  const { of, column, at } = measureOf(spec) ?? { of: 'count' }
  if (!isChartMeasure(of)) return `The rows of a chart have no order, so there is no ${of} value.`
  if (column === undefined) return of === 'count' ? null : `Choose a column for “${AGGREGATES[of]}”.`
  if (of !== 'count' && of !== 'distinct' && !holdsNumbers(column))
    return `“${AGGREGATES[of]}” needs numbers, and ${column} holds none.`
  return of === 'quantile' && !isShare(at) ? 'A quantile lies from 0 to 1.' : null
}

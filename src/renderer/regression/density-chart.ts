import type { Axis, ChartData, ChartSpec, Dimension, Slot } from '../../contract/charts.ts'
import type { Bins, Density, Term } from '../../contract/regression.ts'
import { groupDigits } from '../ui/values.ts'

const SECONDS = { day: 86_400, second: 1 }
/** The years 0 to 9999, in seconds from 1970. */
const CALENDAR = [-62_167_219_200, 253_402_300_800]
/** Bins narrower than this share of their values cannot be told apart in doubles. */
const FINEST = 1e-13

export type Point = [x: number, y: number]

/** A density as a chart, with the lines to lay over it in the units of its axes. */
interface DensityChart {
  spec: ChartSpec
  data: ChartData
  line: Point[]
  means: Point[]
}

interface Scale {
  axis: Axis
  dimension: Dimension
  slotOfBin(bin: number): number
  /** Of the part that is to scale. */
  ends: Point
  at(value: number): number
}

const timeText = (seconds: number): string =>
  new Date(1000 * seconds)
    .toISOString()
    .replace('T', ' ')
    .replace(/(\.000)?Z/, '')

function scaleOf(
  { from, width, count, lowest, highest }: Bins,
  column: string,
  label: string,
  unit?: Term['unit'],
): Scale {
  const size = Math.max(Math.abs(from), Math.abs(from + count * width))
  const origin = width < FINEST * size ? from : 0
  const seconds = unit && SECONDS[unit]
  const isTime =
    seconds &&
    width * seconds > 1e-3 &&
    (lowest ?? from) * seconds > CALENDAR[0] &&
    (highest ?? from + count * width) * seconds < CALENDAR[1]
  const factor = isTime ? seconds : 1
  const at = (value: number): number => (value - origin) * factor
  const edge = (bin: number): number => (from - origin + bin * width) * factor
  const digits = Math.max(Math.ceil(Math.log10((origin ? count * width : size) / width)) + 1, 2)
  function slotOf(...ends: Point): Slot {
    const [start, end] = ends.map((value) =>
      isTime ? timeText(value) : String(Number(value.toPrecision(digits))),
    )
    const shown = isTime ? [start, end] : [start, end].map(groupDigits)
    return { at: ends, label: shown.join(' to '), range: { from: start, to: end, closed: false } }
  }
  const slots = [
    ...(lowest === undefined ? [] : [{ ...slotOf(at(lowest), edge(0)), tail: true }]),
    ...Array.from({ length: count }, (_, bin) => slotOf(edge(bin), edge(bin + 1))),
    ...(highest === undefined ? [] : [{ ...slotOf(edge(count), at(highest)), tail: true }]),
  ]
  return {
    axis: { column, label: origin ? `${label} − ${origin}` : label },
    dimension: { kind: isTime ? 'times' : 'numbers', slots },
    slotOfBin: (bin) => (lowest === undefined ? bin : bin + 1),
    ends: [edge(0), edge(count)],
    at,
  }
}

export function densityChart(
  density: Density,
  labels: { x: string; y: string },
  unit?: Term['unit'],
): DensityChart {
  const [x, y] = [scaleOf(density.x, 'x', labels.x, unit), scaleOf(density.y, 'y', labels.y)]
  const marks = density.cells.map(([column, row, rows]) => ({
    facet: 0,
    color: 0,
    x: x.slotOfBin(column),
    y: y.slotOfBin(row),
    rows,
    figures: [],
  }))
  const rows = marks.reduce((sum, mark) => sum + mark.rows, 0)
  return {
    spec: { kind: 'scatter', x: x.axis, y: y.axis },
    data: { rows, marks, x: x.dimension, y: y.dimension, figures: [], notes: [] },
    line: x.ends.map((end, side) => [end, y.at(density.line[side])]),
    means: density.means
      .map(([along, up]): Point => [x.at(along), y.at(up)])
      .filter(([, up]) => up >= y.ends[0] && up <= y.ends[1]),
  }
}

import type { Bins, Density, FitPlot } from '../../contract/regression.ts'
import type { RowSet } from '../query/row-set.ts'
import type { Centred } from './survey.ts'
import type { Solution } from './terms.ts'
import { double, unitOf } from './variables.ts'

const MAX_BINS = { x: 90, y: 60 }
/** Where the range is not known before the pass, bins are made this fine, and merged after it. */
const BINS_PER_DEVIATION = 20

/** Bin `n` holds the values from `start + n × width`. Those are centred and scaled as `number` is. */
interface Ruler {
  start: number
  width: number
  number: Pick<Centred, 'centre' | 'scale'>
}

type Cell = [x: number, y: number, rows: number, sumOfX: number, sumOfY: number]

function rulerOver(number: Centred, bins: number): Ruler {
  const { min, max, centre, scale, column } = number
  const [start, range] = [min * scale - centre * scale, max * scale - min * scale]
  // Bins that held unequal numbers of whole values would show as stripes.
  if (range === 0 || ['integer', 'boolean', 'date'].includes(column.type.kind))
    return { start: start - 0.5, width: Math.ceil((range + 1) / bins), number }
  const width = range / (bins - 1)
  return { start: start - width / 2, width, number }
}

function rulerAround(mean: number, deviation: number, number: Ruler['number']): Ruler {
  const width = deviation / BINS_PER_DEVIATION
  return { start: mean - width / 2, width, number }
}

const unscaled = ({ number }: Ruler, value: number): number => value / number.scale + number.centre

/** Bins that span `used`, and the one that each of the ruler's own falls in. */
function merged(ruler: Ruler, used: number[], most: number): [Bins, (bin: number) => number] {
  const first = used.reduce((a, b) => Math.min(a, b))
  const span = used.reduce((a, b) => Math.max(a, b)) - first + 1
  const factor = Math.ceil(span / most)
  const from = unscaled(ruler, ruler.start + first * ruler.width)
  return [
    { from, width: (ruler.width * factor) / ruler.number.scale, count: Math.ceil(span / factor) },
    (bin) => Math.floor((bin - first) / factor),
  ]
}

function densityOf(fine: Cell[], across: Ruler, up: Ruler, model: (x: number) => number): Density {
  const [x, columnOf] = merged(
    across,
    fine.map((cell) => cell[0]),
    MAX_BINS.x,
  )
  const [y, rowOf] = merged(
    up,
    fine.map((cell) => cell[1]),
    MAX_BINS.y,
  )
  const columns = [...Map.groupBy(fine, (cell) => columnOf(cell[0]))].sort(([a], [b]) => a - b)
  const total = (cells: Cell[], field: number): number => cells.reduce((sum, cell) => sum + cell[field], 0)
  return {
    x,
    y,
    cells: columns.flatMap(([column, cells]) =>
      [...Map.groupBy(cells, (cell) => rowOf(cell[1]))]
        .sort(([a], [b]) => a - b)
        .map(([row, parts]): Density['cells'][number] => [column, row, total(parts, 2)]),
    ),
    means: columns.map(([, cells]) => [
      unscaled(across, total(cells, 3) / total(cells, 2)),
      unscaled(up, total(cells, 4) / total(cells, 2)),
    ]),
    line: [model(x.from), model(x.from + x.count * x.width)],
  }
}

/** One pass, for both plots. */
export async function plotOf(rows: RowSet, { design, remainders, spreads }: Solution): Promise<FitPlot> {
  const { numbers, categories, rows: count } = design.survey
  const last = design.size - 1
  const response = numbers.at(-1)!
  const residuals = remainders[last]
  const fitted = residuals.weights.map((weight, place) => (place === last ? 0 : -weight))
  const predictor = numbers.length === 2 && categories.length === 0 ? numbers[0] : undefined

  const deviation = (squares: number): number => Math.sqrt(Math.max(squares, 0) / count)
  const whole = deviation(spreads[last]) || 1
  // Finer bins than this would only show the rounding of fitted values that are all alike.
  const explained = Math.max(deviation(spreads[last] - residuals.squares), whole * 1e-6)
  const across = predictor ? rulerOver(predictor, MAX_BINS.x) : rulerAround(0, explained, response)
  const observed = rulerOver(response, MAX_BINS.y)
  const left = rulerAround(0, deviation(residuals.squares) || whole, { centre: 0, scale: response.scale })

  const bin = (value: string, { start, width }: Ruler): string =>
    `floor((${value} - ${double(start)}) / ${double(width)})`
  const from = design.combinedRows(rows, [
    predictor ? design.only(1) : fitted,
    design.only(last),
    residuals.weights,
  ])
  const groups = (await rows.database.rows(
    `SELECT x, coalesce(y, r), count(*)::DOUBLE, sum(z0), if(y IS NULL, sum(z2), sum(z1)), grouping(y)::DOUBLE
     FROM (SELECT *, ${bin('z0', across)} AS x, ${bin('z1', observed)} AS y, ${bin('z2', left)} AS r FROM ${from})
     GROUP BY GROUPING SETS ((x, y), (x, r))`,
    rows.signal,
  )) as number[][]
  const cells = (isResidual: number): Cell[] => groups.filter((group) => group[5] === isResidual) as Cell[]
  const model = (x: number): number =>
    predictor ? unscaled(observed, fitted[0] + fitted[1] * (x - predictor.centre) * predictor.scale) : x

  return {
    ...(predictor && { against: { column: predictor.column.name, unit: unitOf(predictor.column) } }),
    observed: densityOf(cells(0), across, observed, model),
    residuals: densityOf(cells(1), across, left, () => 0),
  }
}

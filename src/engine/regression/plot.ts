import type { Bins, Density, FitPlot } from '../../contract/regression.ts'
import type { RowSet } from '../query/row-set.ts'
import type { Centred } from './survey.ts'
import type { Solution } from './terms.ts'
import { double, unitOf } from './variables.ts'

const MAX_BINS = { x: 90, y: 60 }
/** Where the bulk of the values lies is not known before the pass, so bins are made this fine and merged after it. */
const BINS_PER_DEVIATION = 20
/** The share of the rows that may be gathered at each end of an axis, where a few would squash all the rest. */
const TAIL_SHARE = 0.0005
const MIN_ROWS_FOR_MEAN = 5

/** Bin `n` holds the values from `start + n × width`. Those are centred and scaled as `number` is. */
interface Ruler {
  start: number
  width: number
  number: Pick<Centred, 'centre' | 'scale'>
}

type Cell = [x: number, y: number, rows: number, sumOfX: number, sumOfY: number]

function rulerOver(number: Centred, deviation: number, bins: number): Ruler {
  const { min, max, centre, scale, column } = number
  const [start, range] = [min * scale - centre * scale, max * scale - min * scale]
  const width = Math.min(range / (bins - 2), deviation / BINS_PER_DEVIATION)
  // Bins that held unequal numbers of whole values would show as stripes.
  if (width === 0 || ['integer', 'boolean', 'date'].includes(column.type.kind))
    return { start: start - 0.5, width: Math.max(Math.floor(width), 1), number }
  return { start: start - width / 2, width, number }
}

function rulerAround(deviation: number, number: Ruler['number']): Ruler {
  const width = deviation / BINS_PER_DEVIATION
  return { start: -width / 2, width, number }
}

const total = (cells: Cell[], field: number): number => cells.reduce((sum, cell) => sum + cell[field], 0)
const unscaled = ({ number }: Ruler, value: number): number => value / number.scale + number.centre

/** The first and last of the ruler's bins that have more than the `share` of the rows at or beyond them. */
function endsOf(sorted: Cell[], axis: number, share: number): number[] {
  return [sorted, sorted.toReversed()].map((cells) => {
    let beyond = share * total(cells, 2)
    return cells.find((cell) => (beyond -= cell[2]) < 0)![axis]
  })
}

/** Bins for the cells along an axis, and the one that each of the ruler's own falls in. */
function merged(ruler: Ruler, fine: Cell[], axis: number, most: number): [Bins, (bin: number) => number] {
  const sorted = fine.toSorted((a, b) => a[axis] - b[axis])
  const [lowest, highest] = endsOf(sorted, axis, 0)
  const [low, high] = endsOf(sorted, axis, TAIL_SHARE)
  const first = low - lowest > (high - low + 1) / 2 ? low : lowest
  const last = highest - high > (high - low + 1) / 2 ? high : highest
  const factor = Math.ceil((last - first + 1) / most)
  const count = Math.ceil((last - first + 1) / factor)
  const edge = (bin: number): number => unscaled(ruler, ruler.start + bin * ruler.width)
  const binOf = (bin: number): number => Math.min(Math.max(Math.floor((bin - first) / factor), -1), count)
  const bins = {
    from: edge(first),
    width: (ruler.width * factor) / ruler.number.scale,
    count,
    ...(lowest < first && { lowest: edge(lowest) }),
    ...(binOf(highest) === count && { highest: edge(highest + 1) }),
  }
  return [bins, binOf]
}

function densityOf(fine: Cell[], across: Ruler, up: Ruler, model: (x: number) => number): Density {
  const [x, columnOf] = merged(across, fine, 0, MAX_BINS.x)
  const [y, rowOf] = merged(up, fine, 1, MAX_BINS.y)
  const columns = [...Map.groupBy(fine, (cell) => columnOf(cell[0]))].sort(([a], [b]) => a - b)
  return {
    x,
    y,
    cells: columns.flatMap(([column, cells]) =>
      [...Map.groupBy(cells, (cell) => rowOf(cell[1]))]
        .sort(([a], [b]) => a - b)
        .map(([row, parts]): Density['cells'][number] => [column, row, total(parts, 2)]),
    ),
    means: columns
      .filter(([column, cells]) => column >= 0 && column < x.count && total(cells, 2) >= MIN_ROWS_FOR_MEAN)
      .map(([, cells]) => [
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
  const across = predictor
    ? rulerOver(predictor, deviation(spreads[1]), MAX_BINS.x)
    : rulerAround(explained, response)
  const observed = rulerOver(response, deviation(spreads[last]), MAX_BINS.y)
  const left = rulerAround(deviation(residuals.squares) || whole, { centre: 0, scale: response.scale })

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

import { axisTitle, chartTitle } from '../../../contract/chart-text.ts'
import { CHART_KINDS, type ChartMark } from '../../../contract/charts.ts'
import { counted, formatCount, formatShare } from '../../ui/format.ts'
import { oneLine } from '../../ui/values.ts'
import { extentOf, sizeOf } from './heights.ts'
import { figureText } from './numbers.ts'
import { type Place, placeKey, rowsIn, type Scene } from './scene.ts'

/** The figures at a place, as a table with a line for each colour, or for each figure where there is one mark. */
export interface Readout {
  heading: string[]
  columns: string[]
  lines: { color?: string; name: string; cells: string[] }[]
}

export function readoutAt(
  { spec, data, piles, colors, heights }: Scene,
  place: Place,
  point?: ChartMark,
): Readout {
  const marks = point ? [point] : (piles.get(placeKey(place)) ?? [])
  const names = { facet: spec.facet, x: axisTitle(spec.x), y: axisTitle(spec.y) }
  const heading = (point ? (['facet'] as const) : (['facet', 'x', 'y'] as const)).flatMap((channel) =>
    data[channel] ? oneLine(`${names[channel]}: ${data[channel].slots[place[channel]].label}`) : [],
  )
  const all = rowsIn(marks)
  const hasShares = data.figures.length === 0 && marks.length > 1 && heights?.stack !== 'grouped'
  const columns = [...data.figures, 'Rows', ...(hasShares ? ['Share'] : [])]
  const cellsOf = ({ figures, rows }: ChartMark): string[] => [
    ...figures.map((text, index) =>
      point && index === 0 && data.x?.kind === 'times' ? text! : figureText(text),
    ),
    formatCount(rows),
    ...(hasShares ? [formatShare(rows, all)] : []),
  ]
  const nameOf = ({ color }: ChartMark): string => oneLine(data.color!.slots[color].label)
  if (marks.length > 1)
    return {
      heading,
      columns,
      lines: marks.map((mark) => ({ color: colors[mark.color], name: nameOf(mark), cells: cellsOf(mark) })),
    }
  const [mark] = marks
  if (!mark) return { heading, columns: [], lines: [{ name: 'No rows', cells: [] }] }
  const lines = cellsOf(mark).map((cell, index) => ({ name: columns[index], cells: [cell] }))
  // From the top down, as they are drawn.
  const ranked = spec.kind === 'box' ? 7 : spec.kind === 'bands' ? data.figures.length : 0
  return {
    heading: data.color ? [...heading, `${spec.color}: ${nameOf(mark)}`] : heading,
    columns: [],
    lines: [...lines.slice(0, ranked).reverse(), ...lines.slice(ranked)],
  }
}

export const spoken = ({ heading, columns, lines }: Readout): string =>
  [
    ...heading,
    ...lines.map(({ name, cells }) =>
      [name, ...cells.map((cell, index) => `${columns[index] ?? ''} ${cell}`.trim())].join(' '),
    ),
  ].join('. ')

/** For those who cannot see the chart. */
export function describeChart({ spec, data, marks, x, titles, hasPoints }: Scene): string {
  const [first, last] = [0, -1].map((end) => data.x?.slots[x.shown.at(end)!]?.label)
  const sizes = hasPoints || data.figures.length > 1 ? [] : marks.map(sizeOf).filter(Number.isFinite)
  const [low, high] = extentOf(sizes).map((size) => figureText(String(size)))
  return [
    `${CHART_KINDS[spec.kind]}: ${chartTitle(spec)}, of ${counted(rowsIn(marks), 'row')}.`,
    first && `${titles.x} goes from ${first} to ${last}.`,
    sizes.length > 0 && `The figures go from ${low} to ${high}.`,
    'The arrow keys read the marks, Shift extends, Enter selects, plus zooms in and Escape clears.',
  ]
    .filter(Boolean)
    .join(' ')
}

import { slotsKept } from '../../../contract/chart-brush.ts'
import { isAdditive } from '../../../contract/chart-choice.ts'
import { axisTitle, channelAxis, measureTitle } from '../../../contract/chart-text.ts'
import type { Channel, ChartData, ChartMark, ChartSpec, Dimension } from '../../../contract/charts.ts'
import type { Filter } from '../../../contract/view.ts'
import { type Heights, heightsOf, sizeOf } from './heights.ts'
import { colorsOf, isOfOther, type Shades, shadesOf } from './shades.ts'
import { type SlotRuler, slotRuler } from './slot-ruler.ts'

/** What a chart shows, whatever its size. */
export interface Scene {
  spec: ChartSpec
  data: ChartData
  /** Those within the zoom. */
  marks: ChartMark[]
  /** The marks that share a facet and a place, by `placeKey`. */
  piles: Map<string, ChartMark[]>
  colors: string[]
  x: SlotRuler
  /** A chart has `y` or `heights`. */
  y?: SlotRuler
  heights?: Heights
  shades?: Shades
  hasPoints: boolean
  titles: { x: string; y: string }
  notes: string[]
}

export type Place = Omit<Record<Channel, number>, 'color'>

export const placeKey = ({ facet, x, y }: Place): string => `${facet} ${x} ${y}`
export const rowsIn = (marks: ChartMark[]): number => marks.reduce((sum, { rows }) => sum + rows, 0)

const ALL_ROWS: Dimension = { kind: 'categories', slots: [{ label: 'All rows' }] }

/** Whether each slot of a channel is picked by the filters. Undefined if they leave the channel alone. */
export function keptIn(
  { spec, data }: Pick<Scene, 'spec' | 'data'>,
  channel: Channel,
  filters: Filter[],
): boolean[] | undefined {
  const [axis, dimension] = [channelAxis(spec, channel), data[channel]]
  return axis && dimension && slotsKept(axis.column, dimension, filters)
}

function titleOf(name: string, { log, period }: Partial<Dimension> = {}): string {
  return `${name}${log ? ' (log scale)' : ''}${period ? `, by ${period}` : ''}`
}

export function sceneOf(spec: ChartSpec, data: ChartData, zoom: Filter[]): Scene {
  const hasPoints = data.marks[0]?.point !== undefined
  const x = slotRuler(data.x ?? ALL_ROWS, keptIn({ spec, data }, 'x', zoom), false, hasPoints)
  const y =
    data.y &&
    slotRuler(
      data.y,
      keptIn({ spec, data }, 'y', zoom),
      spec.kind === 'heat' && data.y.kind !== 'times',
      hasPoints,
    )
  const marks = data.marks.filter((mark) => x.spans.has(mark.x) && (y?.spans.has(mark.y) ?? true))
  const piles = Map.groupBy(marks, placeKey)
  const heights = y ? undefined : heightsOf(spec, data, marks)
  const named = marks.filter((mark) => !isAdditive(spec) || !isOfOther(data, mark))
  const shaded =
    spec.kind === 'scatter' ? [...piles.values()].map(rowsIn) : (named.length > 0 ? named : marks).map(sizeOf)
  const height = heights?.stack === 'share' ? `${measureTitle(spec)}, as a share` : measureTitle(spec)
  const isDensity = spec.kind === 'scatter' && !hasPoints
  return {
    spec,
    data,
    marks,
    piles,
    x,
    y,
    heights,
    hasPoints,
    colors: colorsOf(data.color),
    shades: y && !hasPoints ? shadesOf(spec, shaded.filter(Number.isFinite), Boolean(data.color)) : undefined,
    titles: {
      x: titleOf(axisTitle(spec.x), hasPoints ? { log: data.x?.log } : data.x),
      y: y ? titleOf(axisTitle(spec.y), data.y) : titleOf(height, { log: heights?.log }),
    },
    notes: [
      ...data.notes,
      ...(heights?.notes ?? []),
      ...(isDensity && data.color ? ['A cell takes the commonest named colour of its rows.'] : []),
    ],
  }
}

import { axisTitle, channelAxis } from '../../contract/chart-text.ts'
import { type Axis, type Channel, CHANNELS, type ChartSpec } from '../../contract/charts.ts'
import type { SqlColumn } from '../query/relation.ts'

/** How much room a channel has. */
interface Room {
  /** The most slots for text and the like. */
  categories: number
  /** Up to this many different numbers each get a slot. */
  values: number
  /** About how many bins there are for more numbers than that, and for times. */
  bins: number
  /** `groups` stand side by side, and a `series` is joined up along a scale. */
  style: 'groups' | 'series' | 'histogram' | 'cloud'
}

/** A column in a channel of a chart. */
export interface Role extends Room {
  channel: Channel
  axis: Axis
  column: SqlColumn
  title: string
  /** The share of the rows at each end that may be gathered in one bin, so that a long tail leaves room for the rest. */
  tail: number
}

const TAILS: Record<Room['style'], number> = { groups: 0.005, histogram: 0.005, cloud: 0.001, series: 0 }

function roomOf({ kind, facet }: ChartSpec, channel: Channel): Room {
  if (channel === 'color') return { style: 'groups', categories: 8, values: 12, bins: 8 }
  if (channel === 'facet') return { style: 'groups', categories: 12, values: 24, bins: 12 }
  const isFaceted = facet !== undefined
  switch (kind) {
    case 'histogram':
      return { style: 'histogram', categories: 0, values: 0, bins: isFaceted ? 50 : 80 }
    case 'scatter':
      return {
        style: 'cloud',
        categories: 0,
        values: 0,
        bins: (channel === 'x' ? 150 : 100) / (isFaceted ? 3 : 1),
      }
    case 'line':
    case 'area':
      return { style: 'series', categories: 60, values: 400, bins: 400 }
    case 'bands':
      return { style: 'series', categories: 60, values: 120, bins: 120 }
    case 'bar':
    case 'box':
    case 'heat':
      return { style: 'groups', categories: isFaceted ? 15 : 30, values: 60, bins: kind === 'box' ? 30 : 60 }
  }
}

export function rolesOf(spec: ChartSpec, columnOf: (name: string) => SqlColumn): Role[] {
  return CHANNELS.flatMap((channel) => {
    const axis = channelAxis(spec, channel)
    if (!axis) return []
    const room = { ...roomOf(spec, channel), ...(axis.bins && { bins: axis.bins, values: 0 }) }
    return [
      {
        ...room,
        channel,
        axis,
        column: columnOf(axis.column),
        title: axisTitle(axis),
        tail: axis.scale ? 0 : TAILS[room.style],
      },
    ]
  })
}

export const isAxis = ({ channel }: Role): boolean => channel === 'x' || channel === 'y'
export const isLog = ({ axis }: Role): boolean => axis.scale === 'log'

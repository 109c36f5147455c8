import { type Axis, type Channel, CHANNELS, type ChartData, type ChartSpec, type Slot } from './charts.ts'
import { AGGREGATES } from './steps.ts'

export const axisTitle = (axis?: Axis): string => axis?.label ?? axis?.column ?? ''

/** The column that a channel's slots are of. The `y` of boxes and bands is summed up instead. */
export function channelAxis(spec: ChartSpec, channel: Channel): Axis | undefined {
  if (channel === 'x') return spec.x
  if (channel === 'y') return spec.kind === 'heat' || spec.kind === 'scatter' ? spec.y : undefined
  return spec[channel] === undefined ? undefined : { column: spec[channel] }
}

export const quantileName = (at: number): string => (at === 0.5 ? 'Median' : `Quantile ${at}`)

/** What the heights, or the shades of a heat map, stand for. */
export function measureTitle({ kind, measure, y }: ChartSpec): string {
  if (kind === 'box' || kind === 'bands') return axisTitle(y)
  if (kind === 'histogram' || kind === 'scatter' || !measure) return 'Rows'
  const { of, column, at = 0.5, label } = measure
  if (label !== undefined || column === undefined) return label ?? 'Rows'
  if (of === 'distinct') return `Different values of ${column}`
  return `${of === 'quantile' ? quantileName(at) : AGGREGATES[of]} of ${column}`
}

export function chartTitle(spec: ChartSpec): string {
  const [x, y] = [axisTitle(spec.x), axisTitle(channelAxis(spec, 'y'))]
  const subjects: Partial<Record<ChartSpec['kind'], string>> = {
    histogram: `Distribution of ${x}`,
    scatter: `${y} against ${x}`,
    bands: `Quantiles of ${measureTitle(spec)}`,
  }
  const isPlain = spec.kind !== 'histogram' && spec.kind !== 'scatter'
  const groups = [...new Set([...(isPlain ? [x, y] : []), spec.color, spec.facet])].filter(Boolean)
  const by = [groups.slice(0, -1).join(', '), groups.at(-1)].filter(Boolean).join(' and ')
  return `${subjects[spec.kind] ?? measureTitle(spec)}${by && ` by ${by}`}`
}

const valueOf = ({ value, range, label }: Slot): string | null =>
  value === undefined ? (range?.from ?? label) : value

/** A chart's data, with a row for each mark. A bin takes two columns: its first value, and the one that it ends before. */
export function chartTable(spec: ChartSpec, data: ChartData): { names: string[]; rows: (string | null)[][] } {
  const hasPoints = data.marks.some(({ point }) => point)
  const keys = CHANNELS.flatMap((channel) => {
    const slots = data[channel]?.slots
    if (!slots || (hasPoints && (channel === 'x' || channel === 'y'))) return []
    const name = axisTitle(channelAxis(spec, channel))
    if (!slots.some(({ range }) => range && range.from !== range.to))
      return [{ name, channel, cells: slots.map(valueOf) }]
    return [
      { name: `${name} from`, channel, cells: slots.map(valueOf) },
      { name: `${name} to`, channel, cells: slots.map(({ range }) => range?.to ?? null) },
    ]
  })
  const names: string[] = []
  for (const name of [...keys.map((key) => key.name), ...data.figures, 'Rows']) {
    let free = name
    for (let copy = 2; names.includes(free); copy++) free = `${name} ${copy}`
    names.push(free)
  }
  const rows = data.marks.map((mark) => [
    ...keys.map(({ channel, cells }) => cells[mark[channel]]),
    ...mark.figures,
    String(mark.rows),
  ])
  return { names, rows }
}

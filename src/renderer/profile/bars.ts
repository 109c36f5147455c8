import { type Column, isNested, isTemporal } from '../../contract/columns.ts'
import type { Bin, ColumnProfile, Filter } from '../../contract/view.ts'
import type { Plot } from '../charts/plot.ts'
import { counted, formatShare } from '../ui/format.ts'
import { formatterFor, oneLine } from '../ui/values.ts'
import { describeCondition } from '../view/filters.ts'

export interface Bar {
  /** For the axis. */
  label: string
  /** In full. */
  description: string
  count: number
  /** Keeps the bar's rows. Absent where no filter could match exactly those. */
  filter?: Filter
}

/** Drops the parts of a time that are the same for every bin, such as midnight or the first of the month. */
function timelineLabels(bins: Bin[]): string[] {
  let labels = bins.map(({ from }) => from.replace(/\+00$/, ''))
  for (const suffix of [/(?<=:\d\d):00$/, / 00:00$/, /-01$/, /(?<=^\d{4})-01$/]) {
    if (labels.every((label) => suffix.test(label))) labels = labels.map((label) => label.replace(suffix, ''))
  }
  return labels
}

export function binBars(column: Column, { bins }: ColumnProfile): Bar[] {
  const format = formatterFor(column)
  const labels = isTemporal(column.type) ? timelineLabels(bins) : bins.map(({ from }) => format(from))
  return bins.map(({ from, to, closed, count }, index) => {
    const isOneInteger = column.type.kind === 'integer' && !closed && Number(to) - Number(from) === 1
    const filter: Filter =
      from === to || isOneInteger
        ? { column: column.sourceName, op: '=', value: from }
        : { column: column.sourceName, op: 'between', from, to, closed }
    const description = filter.op === '=' ? format(from) : describeCondition(filter, column)
    return { label: labels[index], description, count, filter }
  })
}

export function topBars(column: Column, { top }: ColumnProfile): Bar[] {
  const format = formatterFor(column)
  return top.map(({ value, count, cut }) => {
    const label = value === '' ? '“ ”' : oneLine(format(value))
    const matchable = !cut && !isNested(column.type)
    const filter: Filter | undefined = matchable ? { column: column.sourceName, op: '=', value } : undefined
    return { label, description: value === '' ? 'Empty text' : label, count, filter }
  })
}

/** The bars of separate values are `spaced`; those of a histogram or timeline are not. */
export function barPlot(bars: Bar[], rows: number, spaced: boolean): Plot {
  const values = bars.map(({ count }) => count)
  const describe = (index: number): string =>
    `${counted(values[index], 'row')} · ${formatShare(values[index], rows)}`
  return {
    titles: bars.map(({ description }) => description),
    axis: { labels: bars.map(({ label }) => label) },
    series: [{ name: 'Rows', shape: 'bar', color: 'var(--bar)', values, describe }],
    spaced,
    hasRows: (index) => Boolean(bars[index].count && bars[index].filter),
  }
}

import type { FormatFigures } from '../../contract/format-comparison.ts'
import { formatBytes, formatMean } from '../ui/format.ts'

export interface Measure {
  title: string
  /** Less is better. */
  of(figures: FormatFigures): number
  spell(value: number): string
}

const MICROSECONDS = 1e6

/** Times are counted in microseconds, since a bar's scale is at least 1. */
function time(title: string, seconds: (figures: FormatFigures) => number): Measure {
  return {
    title,
    of: (figures) => seconds(figures) * MICROSECONDS,
    spell: (value) =>
      value < MICROSECONDS ? `${formatMean(value / 1000)} ms` : `${formatMean(value / MICROSECONDS)} s`,
  }
}

export function measuresOf(hasAverage: boolean): Measure[] {
  return [
    { title: 'Size', of: ({ bytes }) => bytes, spell: formatBytes },
    time('Write', ({ writeSeconds }) => writeSeconds),
    time('Full read', ({ readSeconds }) => readSeconds),
    ...(hasAverage ? [time('Column average', ({ average }) => average!.seconds)] : []),
  ]
}

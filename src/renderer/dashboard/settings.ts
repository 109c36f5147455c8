import { isScaled } from '../../contract/chart-choice.ts'
import type { ChartKind } from '../../contract/charts.ts'
import { type Column, isNumeric } from '../../contract/columns.ts'

export type Suits = (column: Column) => boolean

const any: Suits = () => true
export const numbers: Suits = ({ type }) => isNumeric(type)

/** The columns that each axis of a kind takes, and the other settings that it has. */
export const SETTINGS: Record<ChartKind, { x: Suits; y?: Suits; measure?: true; color?: true }> = {
  bar: { x: any, measure: true, color: true },
  line: { x: any, measure: true, color: true },
  area: { x: any, measure: true, color: true },
  histogram: { x: isScaled, color: true },
  box: { x: any, y: numbers, color: true },
  bands: { x: any, y: numbers, color: true },
  heat: { x: any, y: any, measure: true },
  scatter: { x: isScaled, y: numbers, color: true },
}

export const SCALES = { linear: 'Linear', log: 'Logarithmic' }

/** Reads `0.5, 0.9 99%` in rising order. Undefined if any is not a share. */
export function parseQuantiles(text: string): number[] | undefined {
  const words = text.split(/[\s,;]+/).filter(Boolean)
  // An exponent keeps 99.9% exactly 0.999, which a division would not.
  const shares = words.map((word) =>
    /^(\d+\.?\d*|\.\d+)%?$/.test(word) ? Number(word.replace('%', 'e-2')) : NaN,
  )
  return shares.length > 0 && shares.every((share) => share <= 1)
    ? [...new Set(shares)].sort((a, b) => a - b)
    : undefined
}

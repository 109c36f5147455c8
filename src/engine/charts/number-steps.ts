import { floorDivide } from '../profile/scale.ts'
import { decimalText } from '../text/decimal.ts'

/** A round width of bins: `digit` times 10 to the `power`. */
export interface NumberStep {
  digit: number
  power: number
}

/** The tenths that begin a bin within each power of ten. Each row holds the one before, so a zoom splits whole bins. */
const LOG_TENTHS = [
  [10],
  [10, 20, 50],
  [10, 13, 16, 20, 25, 32, 40, 50, 63, 80],
  [10, 11, 13, 14, 16, 18, 20, 22, 25, 28, 32, 35, 40, 45, 50, 56, 63, 71, 80, 89],
]

export const widthOf = ({ digit, power }: NumberStep): number => Number(`${digit}e${power}`)

/** The narrowest round step that is at least `width`. */
export function stepOver(width: number): NumberStep {
  const power = Math.floor(Math.log10(width))
  const digit = [1, 2, 5].find((each) => widthOf({ digit: each, power }) >= width)
  return digit ? { digit, power } : { digit: 1, power: power + 1 }
}

/** How many whole steps lie below a number, worked out from its digits so that nothing is rounded. */
export function stepsBelow(text: string, { digit, power }: NumberStep): bigint {
  const [mantissa, exponent = '0'] = text.toLowerCase().split('e')
  const [whole, fraction = ''] = mantissa.split('.')
  const shift = Number(exponent) - fraction.length - power
  return floorDivide(
    BigInt(whole + fraction) * 10n ** BigInt(Math.max(shift, 0)),
    BigInt(digit) * 10n ** BigInt(Math.max(-shift, 0)),
  )
}

/** Spelled out, so that an edge is 0.3 and not 0.30000000000000004. */
export function multipleText(count: bigint, { digit, power }: NumberStep): string {
  return decimalText(count * BigInt(digit), -power)
    .replace(/(\.\d*?)0+$/, '$1')
    .replace(/\.$/, '')
}

/** From the edge at or below `min` to the first above `max`, for at most about `bins` bins. Both are above zero. */
export function logEdges(min: number, max: number, bins: number, whole: boolean): string[] {
  const decades = Math.log10(max) - Math.log10(min)
  const tenths = LOG_TENTHS.findLast(({ length }) => length * decades <= bins) ?? LOG_TENTHS[0]
  const edges = new Set<number>()
  for (let power = Math.floor(Math.log10(min)) - 2; power <= Math.log10(max) + 1; power++)
    for (const digit of tenths) {
      const edge = widthOf({ digit, power })
      edges.add(whole ? Math.ceil(edge) : edge)
    }
  const all = [...edges]
  return all
    .slice(
      all.findLastIndex((edge) => edge <= min),
      all.findIndex((edge) => edge > max) + 1,
    )
    .map(String)
}

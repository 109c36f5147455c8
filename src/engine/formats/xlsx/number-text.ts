/** Every decimal of this many digits survives a float, and Excel shows no more. */
export const EXCEL_DIGITS = 15
const MOST_PRINTED_DIGITS = 100

export function significantDigits(text: string): string {
  return text.replace(/e.*|\D/gi, '').replace(/^0+|0+$/g, '')
}

/**
 * Excel prints a float with 17 digits, so that 0.1 is stored as 0.10000000000000001. Gives the shortest spelling of
 * that same float. Digits that no float would print were meant, and stay.
 */
export function withoutNoise(text: string): string {
  const value = Number(text)
  const shortest = Math.abs(value) < 10 ** EXCEL_DIGITS ? String(value) : value.toExponential()
  if (shortest === text || !Number.isFinite(value) || /^-?\d+$/.test(text)) return text
  const digits = significantDigits(text)
  const printed = value.toPrecision(Math.max(1, Math.min(digits.length, MOST_PRINTED_DIGITS)))
  return significantDigits(printed) === digits ? shortest : text
}

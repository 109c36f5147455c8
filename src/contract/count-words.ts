let withFraction: Intl.NumberFormat | undefined

/** A number with commas. `Intl` takes 10 ms the first time, which a short command would feel, so whole ones do without. */
export function formatCount(count: number): string {
  return Number.isSafeInteger(count)
    ? String(count).replace(/\B(?=(\d{3})+$)/g, ',')
    : (withFraction ??= new Intl.NumberFormat('en-US')).format(count)
}

/** Such as `1 row` or `12,000 rows`. */
export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`
}

/** Never rounds some to none, or most to all. */
export function formatShare(part: number, whole: number): string {
  if (part === 0) return '0%'
  if (part === whole) return '100%'
  const percent = (100 * part) / whole
  if (percent < 0.1) return '<0.1%'
  return percent > 99.9 ? '>99.9%' : `${percent.toFixed(1)}%`
}

import { formatCount } from '../../contract/count-words.ts'

export { counted, formatCount } from '../../contract/count-words.ts'

export function shortened(text: string, length: number): string {
  return text.length <= length
    ? text
    : `${text
        .slice(0, length)
        .toWellFormed()
        .replace(/\uFFFD$/, '')}…`
}

/** Such as `a, b` or `a, b, c and 7 more`. */
export function firstFew(names: string[], most: number): string {
  return (
    names.slice(0, most).join(', ') +
    (names.length > most ? ` and ${formatCount(names.length - most)} more` : '')
  )
}

export function byteSize(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3))
  return `${(bytes / 1000 ** power).toFixed(power > 0 ? 1 : 0)} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`
}

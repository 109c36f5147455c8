/** A whole number with commas. `toLocaleString` takes 10 ms the first time, which a short command would feel. */
export function grouped(count: number): string {
  return String(count).replace(/(?<=^-?\d+)(?=(\d{3})+(\.|$))/g, ',')
}

/** Such as `1 row` or `12,000 rows`. */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`
}

export function shortened(text: string, length: number): string {
  return text.length <= length
    ? text
    : `${text
        .slice(0, length)
        .toWellFormed()
        .replace(/\uFFFD$/, '')}…`
}

import { distinctNames } from '../../columns/names.ts'

/** Starts the key of a column that has no name. */
export const UNNAMED = '\0'

function joinedNames(headerRows: string[][], width: number): string[] {
  return Array.from({ length: width }, (_, column) =>
    headerRows
      .map((row) => row[column])
      .filter(Boolean)
      .join(' ')
      .replace(/[\0\r\n]+/g, ' ')
      .replace(/ {2,}/g, ' '),
  )
}

/** A merged cell is saved in the first of its columns. Here each of them gets it. */
function withMergedCells(headerRows: string[][], width: number): string[][] {
  const filled = headerRows.map((row) => [...row])
  for (let column = 1; column < width; column++) {
    const top = headerRows.findIndex((row) => row[column])
    for (const row of filled.slice(0, Math.max(0, top))) row[column] = row[column - 1]
  }
  return filled
}

export function keysOf(headerRows: string[][], width: number): string[] {
  let joined = joinedNames(headerRows, width)
  const given = joined.filter(Boolean)
  if (new Set(given).size < given.length) joined = joinedNames(withMergedCells(headerRows, width), width)
  const names = distinctNames(joined.map((name, column) => name || `column_${column + 1}`))
  return names.map((name, column) => (joined[column] ? name : UNNAMED + name))
}

/** In a merge, `ID` goes on as the `id` of an earlier file. */
export function spelledAsEarlier(keys: string[], earlierKeys: string[]): string[] {
  const spellings = new Map(earlierKeys.toReversed().map((key) => [key.toLowerCase(), key]))
  return keys.map((key) => spellings.get(key.toLowerCase()) ?? key)
}

/** A header that looks like data is still one if the first file has those names too. */
export function areKnownNames(row: string[], earlierKeys: string[]): boolean {
  const known = new Set(earlierKeys.map((key) => key.toLowerCase()))
  return row.filter((field) => known.has(field.toLowerCase())).length * 2 > row.length
}

import type { ColumnName } from '../text-format.ts'

// A column's key is its path below the record: `revision/text/@bytes`, `title/#text`, or `@Id`.

export const TEXT = '#text'
/** Stands for a text of which only the length is kept. */
export const LENGTH = '#bytes'

/** The paths of the elements around a key's value, outermost first. */
function elementsAround(key: string): string[] {
  const names = key.split('/').slice(0, -1)
  return names.map((_, index) => names.slice(0, index + 1).join('/'))
}

export function listsAround(key: string, repeated: Set<string>): string[] {
  return repeated.size === 0 ? [] : [...elementsAround(key), key].filter((path) => repeated.has(path))
}

export function columnNames(keys: string[]): ColumnName[] {
  const isFlat = keys.every((key) => !key.includes('/'))
  const holdsMoreThanText = new Set(
    keys.flatMap((key) => elementsAround(key).slice(0, key.endsWith(TEXT) ? -1 : undefined)),
  )
  return keys.map((key) => {
    if (key === TEXT) return { name: TEXT, optional: true }
    if (isFlat) return { name: key.slice(1), optional: false }
    const element = key.endsWith(TEXT) ? key.slice(0, -TEXT.length - 1) : null
    const onlyText = element !== null && !holdsMoreThanText.has(element)
    return { name: (onlyText ? element : key).replaceAll('/', '_'), optional: element !== null && !onlyText }
  })
}

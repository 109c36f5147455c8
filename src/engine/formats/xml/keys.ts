import { ITEM, type Level, REPEATS } from '../../columns/nesting.ts'
import type { ColumnName, Leaf } from '../text-format.ts'

// A column's key is its path below the record: `revision/text/@bytes`, `title/#text`, or `@Id`.

export const TEXT = '#text'
/** Stands for a text of which only the length is kept. */
export const LENGTH = '#bytes'

/** The paths of the elements around a key's value, outermost first. */
function elementsAround(key: string): string[] {
  const names = key.split('/').slice(0, -1)
  return names.map((_, index) => names.slice(0, index + 1).join('/'))
}

function listsAround(key: string, repeated: Set<string>): string[] {
  return repeated.size === 0 ? [] : [...elementsAround(key), key].filter((path) => repeated.has(path))
}

function holdingMoreThanText(keys: string[]): Set<string> {
  return new Set(keys.flatMap((key) => elementsAround(key).slice(0, key.endsWith(TEXT) ? -1 : undefined)))
}

export function columnNames(keys: string[], repeated: Set<string>): ColumnName[] {
  const isFlat = keys.every((key) => !key.includes('/'))
  const holdsMoreThanText = holdingMoreThanText(keys)
  return keys.map((key) => {
    const lists = listsAround(key, repeated)
    if (key === TEXT) return { name: TEXT, optional: true }
    if (isFlat) return { name: key.slice(1), optional: false, lists }
    const element = key.endsWith(TEXT) ? key.slice(0, -TEXT.length - 1) : null
    const onlyText = element !== null && !holdsMoreThanText.has(element)
    return {
      name: (onlyText ? element : key).replaceAll('/', '_'),
      optional: element !== null && !onlyText,
      lists,
    }
  })
}

/** An element that holds only text is that text, and any other is a struct. A level's id is its path. */
export function nestedLeaves(keys: string[], repeated: Set<string>): Map<string, Leaf> {
  const holdsMoreThanText = holdingMoreThanText(keys)
  function levelsOf(id: string): Level[] {
    const own = { id, name: id.slice(id.lastIndexOf('/') + 1) }
    return repeated.has(id) ? [own, { id: id + REPEATS }, { id: id + ITEM }] : [own]
  }
  return new Map(
    keys.map((key) => {
      const elements = elementsAround(key)
      const isText = key.endsWith(TEXT)
      const isElement = isText && key !== TEXT && !holdsMoreThanText.has(elements.at(-1)!)
      const path = (isElement ? elements : [...elements, key]).flatMap(levelsOf)
      return [key, { path, optional: isText && !isElement }]
    }),
  )
}

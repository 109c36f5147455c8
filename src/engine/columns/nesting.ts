// Where the values of a struct's fields and a list's items belong, as Parquet's repetition and definition levels.

/**
 * One step from a row down to a value. A column or a field is one level, which has a name. A list's items are two:
 * the first repeats, and the second is missing where an item is null.
 */
export interface Level {
  /** The same in all paths that share the level. It holds no line break. */
  id: string
  name?: string
}

/** These end the ids of a list's two levels. */
export const REPEATS = '['
export const ITEM = '[]'

export function repeats(id: string): boolean {
  return id.endsWith(REPEATS)
}

export function listDepthOf(path: Level[]): number {
  return path.filter(({ id }) => repeats(id)).length
}

/** The levels of all that lies above a value. Each place that reaches `depth` is a *slot* for one. */
export interface Nesting {
  count: number
  slots: number
  depth: number
  listDepth: number
  /** Both have room to be packed. */
  repetitions: Uint16Array
  definitions: Uint16Array
}

/**
 * Where a level occurs, among the slots of the one above: which of them hold it, in order, or how many of the first
 * do. For a level that repeats, it is how often each holds it.
 */
export type Places = Int32Array | number

export function newLevels(count: number): Uint16Array {
  return new Uint16Array(count + 8)
}

export function nestingOfRows(count: number): Nesting {
  const none = newLevels(count)
  return { count, slots: count, depth: 0, listDepth: 0, repetitions: none, definitions: none }
}

function withinOptional(above: Nesting, places: Places): Nesting {
  const { count, depth } = above
  const isListed = typeof places !== 'number'
  const slots = isListed ? places.length : places
  if (slots === 0) return { ...above, slots, depth: depth + 1 }
  const definitions = above.definitions.slice()
  if (slots === count) definitions.fill(depth + 1)
  for (let at = 0, slot = 0, found = 0; found < slots && slots < count; at++) {
    if (definitions[at] !== depth || (isListed && places[found] !== slot++)) continue
    definitions[at]++
    found++
  }
  return { ...above, slots, depth: depth + 1, definitions }
}

function withinRepeated(above: Nesting, sizes: Int32Array): Nesting {
  const { depth } = above
  const listDepth = above.listDepth + 1
  let slots = 0
  let count = above.count
  for (let slot = 0; slot < above.slots; slot++) {
    slots += sizes[slot]
    count += Math.max(0, sizes[slot] - 1)
  }
  if (slots === 0) return { ...above, slots, depth: depth + 1, listDepth }
  const repetitions = newLevels(count).fill(listDepth)
  const definitions = newLevels(count).fill(depth + 1)
  for (let at = 0, to = 0, slot = 0; at < above.count; at++) {
    const size = above.definitions[at] === depth ? sizes[slot++] : 0
    repetitions[to] = above.repetitions[at]
    if (size === 0) definitions[to] = above.definitions[at]
    to += Math.max(1, size)
  }
  return { count, slots, depth: depth + 1, listDepth, repetitions, definitions }
}

/** Gives the nesting above a path's last level. It is quickest if paths that share levels follow each other. */
export function nestingFinder(
  rowCount: number,
  placesAt: (id: string, above?: string) => Places,
): (path: Level[]) => Nesting {
  const rows = nestingOfRows(rowCount)
  const known: { id: string; nesting: Nesting }[] = []
  return (path) => {
    let nesting = rows
    for (const [index, { id }] of path.slice(0, -1).entries()) {
      if (known[index]?.id !== id) {
        const places = nesting.slots === 0 ? 0 : placesAt(id, path[index - 1]?.id)
        known.length = index
        known.push({
          id,
          nesting: repeats(id)
            ? withinRepeated(nesting, places as Int32Array)
            : withinOptional(nesting, places),
        })
      }
      nesting = known[index].nesting
    }
    return nesting
  }
}

export function rowsOfSlots({ count, slots, depth, repetitions, definitions }: Nesting): Int32Array {
  const rows = new Int32Array(slots)
  for (let at = 0, slot = 0, row = -1; at < count; at++) {
    if (repetitions[at] === 0) row++
    if (definitions[at] === depth) rows[slot++] = row
  }
  return rows
}

/** A store's files, column by column, so that 100,000 of them are saved, loaded and compared in milliseconds. */
export interface Listing {
  paths: string[]
  /** For each file its size, modification time and change time. */
  facts: Float64Array
}

export const FACTS = 3
/** No path can hold it. */
export const BETWEEN_PATHS = '\0'

export function sizeAt({ facts }: Listing, file: number): number {
  return facts[file * FACTS]
}

export function modifiedAt({ facts }: Listing, file: number): number {
  return facts[file * FACTS + 1]
}

export function factsAt({ facts }: Listing, file: number): Float64Array {
  return facts.subarray(file * FACTS, (file + 1) * FACTS)
}

export function splitPaths(text: string): string[] {
  return text ? text.split(BETWEEN_PATHS) : []
}

export function filtered(listing: Listing, keep: (file: number) => boolean): Listing {
  const dropped = new Set<number>()
  for (let file = 0; file < listing.paths.length; file++) if (!keep(file)) dropped.add(file)
  if (dropped.size === 0) return listing
  return {
    paths: listing.paths.filter((_, file) => !dropped.has(file)),
    facts: listing.facts.filter((_, fact) => !dropped.has(Math.floor(fact / FACTS))),
  }
}

/** `listing`, and the files of `earlier` that are, or lie in, one of `paths`. */
export function withKept(listing: Listing, earlier: Listing, paths: string[]): Listing {
  if (paths.length === 0) return listing
  const kept = new Set(paths)
  const isKept = (path: string): boolean =>
    kept.has(path) || (path.includes('/') && isKept(path.slice(0, path.lastIndexOf('/'))))
  const rest = filtered(earlier, (file) => isKept(earlier.paths[file]))
  const facts = new Float64Array(listing.facts.length + rest.facts.length)
  facts.set(listing.facts)
  facts.set(rest.facts, listing.facts.length)
  return { paths: listing.paths.concat(rest.paths), facts }
}

/** For each path of `after`, its place in `before`, or -1. */
function placesIn(before: string[], after: string[]): Int32Array {
  const places = new Int32Array(after.length).fill(-1)
  const passed = new Map<string, number>()
  const unpaired: number[] = []
  // Both are mostly in order, so most paths pair off without being hashed.
  let old = 0
  for (let file = 0; file < after.length; file++) {
    const path = after[file]
    while (old < before.length && before[old] !== path && before[old] < path) passed.set(before[old], old++)
    if (before[old] === path) places[file] = old++
    else unpaired.push(file)
  }
  for (; old < before.length; old++) passed.set(before[old], old)
  for (const file of unpaired) places[file] = passed.get(after[file]) ?? -1
  return places
}

export function compare(before: Listing, after: Listing): Record<'added' | 'changed' | 'removed', string[]> {
  if (before.paths.length === 0) return { added: after.paths, changed: [], removed: [] }
  const [added, changed]: string[][] = [[], []]
  const isFound = new Uint8Array(before.paths.length)
  placesIn(before.paths, after.paths).forEach((old, file) => {
    if (old < 0) return added.push(after.paths[file])
    isFound[old] = 1
    let fact = 0
    while (fact < FACTS && before.facts[old * FACTS + fact] === after.facts[file * FACTS + fact]) fact++
    if (fact < FACTS) changed.push(after.paths[file])
  })
  return { added, changed, removed: before.paths.filter((_, file) => !isFound[file]) }
}

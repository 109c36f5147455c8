/** A store's files, column by column, so that 100,000 of them are saved, loaded and compared in milliseconds. */
export interface Listing {
  paths: string[]
  /** For each file its size, modification time and change time. */
  facts: Float64Array
}

export const FACTS = 3

export function sizeAt({ facts }: Listing, file: number): number {
  return facts[file * FACTS]
}

export function modifiedAt({ facts }: Listing, file: number): number {
  return facts[file * FACTS + 1]
}

export function factsAt({ facts }: Listing, file: number): Float64Array {
  return facts.subarray(file * FACTS, (file + 1) * FACTS)
}

/** `listing`, and the files of `earlier` that are, or lie in, one of `paths`. */
export function withKept(listing: Listing, earlier: Listing, paths: string[]): Listing {
  if (paths.length === 0) return listing
  const kept = new Set(paths)
  const isKept = (path: string): boolean =>
    kept.has(path) || (path.includes('/') && isKept(path.slice(0, path.lastIndexOf('/'))))
  const files = [...earlier.paths.keys()].filter((file) => isKept(earlier.paths[file]))
  const facts = new Float64Array(listing.facts.length + files.length * FACTS)
  facts.set(listing.facts)
  files.forEach((file, index) => facts.set(factsAt(earlier, file), listing.facts.length + index * FACTS))
  return { paths: listing.paths.concat(files.map((file) => earlier.paths[file])), facts }
}

export function compare(before: Listing, after: Listing): Record<'added' | 'changed' | 'removed', string[]> {
  const [added, changed]: string[][] = [[], []]
  const isFound = new Uint8Array(before.paths.length)
  let places: Map<string, number> | undefined
  // Folders are listed in the same order each time, so most files follow the one that they followed before.
  for (let file = 0, next = 0; file < after.paths.length; file++) {
    const path = after.paths[file]
    const old =
      before.paths[next] === path
        ? next
        : (places ??= new Map(before.paths.map((p, at) => [p, at]))).get(path)
    if (old === undefined) {
      added.push(path)
      continue
    }
    isFound[old] = 1
    next = old + 1
    let fact = 0
    while (fact < FACTS && before.facts[old * FACTS + fact] === after.facts[file * FACTS + fact]) fact++
    if (fact < FACTS) changed.push(path)
  }
  return { added, changed, removed: before.paths.filter((_, file) => !isFound[file]) }
}

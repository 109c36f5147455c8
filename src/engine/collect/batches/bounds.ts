import type { Channel, Item } from '../channel.ts'

/** A sheet holds little more. */
export const MAX_BATCH_EVENTS = 1_000_000
const MAX_BATCH_FILES = 1000
const PAGE_EVENTS = 2000
const DAY_MS = 86_400_000

export interface Bounds {
  first: number
  last: number
  count: number
  /** When its first item arrived. */
  at: number
  files: { file: string; origin: string }[]
}

/** Such as `.csv` for `a.2026.CSV.gz`. */
const kindOf = ({ file, origin }: Omit<Item, 'body'>): string | undefined =>
  file ? (/(\.[a-z]\w*?)(\.(gz|bz2|xz|zst))?$/.exec(origin.toLowerCase())?.[1] ?? '') : undefined

/** The oldest items that belong together: of one day, and events or one kind of file. */
export function nextBounds(channel: Channel, maxBytes: number, maxCount: number): Bounds | undefined {
  let bounds: Bounds | undefined
  let [bytes, kind]: [number, string?] = [0]
  for (const item of channel.outline()) {
    const { id, at, file, origin } = item
    if (!bounds) [bounds, kind] = [{ first: id, last: id, count: 0, at, files: [] }, kindOf(item)]
    else if (Math.floor(at / DAY_MS) !== Math.floor(bounds.at / DAY_MS) || kindOf(item) !== kind) break
    bounds.last = id
    if (file) bounds.files.push({ file, origin })
    bytes += item.bytes
    if (++bounds.count >= maxCount || bytes >= maxBytes || bounds.files.length >= MAX_BATCH_FILES) break
  }
  return bounds
}

export function* pagesOf(channel: Channel, { first, last }: Bounds): Generator<Item[]> {
  for (let after = first - 1; ;) {
    const page = channel.items(after, PAGE_EVENTS, last)
    if (page.length === 0) return
    after = page.at(-1)!.id
    yield page
  }
}

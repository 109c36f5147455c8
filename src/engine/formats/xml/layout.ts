import { zeros } from '../../columns/arena.ts'
import type { XmlNode } from './tree.ts'

/** Where a column's cells are: each one's start and end, and the sizes of the lists that hold them, outermost first. */
export interface CellLayout {
  bounds: Int32Array
  lists: Int32Array[]
}

/** For each occurrence of a node, which occurrence of the nearest repeated element or record above holds it. */
function holders(node: XmlNode, repeated: Set<string>): { holder: XmlNode; indices: Int32Array } {
  let indices = node.owners.items.subarray(0, node.owners.length)
  let holder = node.parent!
  for (; holder.place === 'inside' && !repeated.has(holder.key); holder = holder.parent!) {
    const { items } = holder.owners
    indices = indices.map((index) => items[index])
  }
  return { holder, indices }
}

/** Each occurrence in its cell among `count`. */
function boundsAt(node: XmlNode, cells: Int32Array | null, count: number): Int32Array {
  const bounds = zeros(Int32Array, count * 2)
  const starts = node.starts.items
  const ends = node.ends.items
  for (let index = 0; index < node.starts.length; index++) {
    const cell = cells ? cells[index] : index
    bounds[cell * 2] = starts[index]
    bounds[cell * 2 + 1] = Math.max(starts[index], ends[index])
  }
  return bounds
}

/** One cell for each occurrence of the innermost repeated element, so that lists from one element line up. */
function layOutByRecord(node: XmlNode, repeated: Set<string>): CellLayout {
  const isOwnHolder = node.place === 'record' || repeated.has(node.key)
  const { holder, indices } = isOwnHolder ? { holder: node, indices: null } : holders(node, repeated)
  const bounds = boundsAt(node, indices, holder.owners.length)

  const lists: Int32Array[] = []
  for (let item = holder; item.place === 'inside';) {
    const outer = holders(item, repeated)
    const sizes = new Int32Array(outer.holder.owners.length)
    for (const index of outer.indices) sizes[index]++
    lists.unshift(sizes)
    item = outer.holder
  }
  return { bounds, lists }
}

/** One cell for each occurrence of the node itself. */
export function layOutOwn({ starts, ends }: XmlNode): CellLayout {
  const bounds = zeros(Int32Array, starts.length * 2)
  for (let index = 0; index < starts.length; index++) {
    bounds[index * 2] = starts.items[index]
    bounds[index * 2 + 1] = ends.items[index]
  }
  return { bounds, lists: [] }
}

/** Picks the items of a layout's outermost level, each as often as `picks` names it. */
function picked({ bounds, lists: [sizes, ...inner] }: CellLayout, picks: Int32Array): CellLayout {
  if (!sizes) {
    const chosen = zeros(Int32Array, picks.length * 2)
    for (let cell = 0; cell < picks.length; cell++) {
      chosen[cell * 2] = bounds[picks[cell] * 2]
      chosen[cell * 2 + 1] = bounds[picks[cell] * 2 + 1]
    }
    return { bounds: chosen, lists: [] }
  }
  let total = 0
  const firstItems = sizes.map((size) => (total += size) - size)
  const items = [...picks].flatMap((pick) =>
    Array.from({ length: sizes[pick] }, (_, item) => firstItems[pick] + item),
  )
  const below = picked({ bounds, lists: inner }, Int32Array.from(items))
  return { bounds: below.bounds, lists: [picks.map((pick) => sizes[pick]), ...below.lists] }
}

/** With a `row` element, each of its occurrences is a row, and gets a copy of its record's other fields. */
export function layOut(node: XmlNode, repeated: Set<string>, row: XmlNode | null): CellLayout {
  if (!row) return layOutByRecord(node, repeated)
  const layout = layOutByRecord(node, new Set(repeated).add(row.key))
  const isInRow = node === row || node.key.startsWith(`${row.key}/`)
  return isInRow
    ? { ...layout, lists: layout.lists.slice(1) }
    : picked(layout, row.owners.items.subarray(0, row.owners.length))
}

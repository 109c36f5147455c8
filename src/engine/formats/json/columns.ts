import { REPEATS, type Places } from '../../columns/nesting.ts'
import type { Leaf, Scan, ScannedColumn, ScanRequest } from '../text-format.ts'
import { arrangeJson, AS_JSON, namesIn, ONLY_EMPTY, ONLY_NULL } from './keys.ts'
import { type JsonNode, VALUE_INTS } from './node.ts'
import type { JsonPlan } from './plan.ts'
import { OPEN_ARRAY, OPEN_OBJECT, opens } from './tokens.ts'
import { compactJson } from './unescape.ts'

const SCALAR = 0
const NOWHERE: Places = new Int32Array()

/** The first bytes of a node's objects and arrays, and `SCALAR` for any other value. */
function kindsAt({ cells, recent, recentLength, mayOpen, count }: JsonNode, bytes: Buffer): Set<number> {
  if (!mayOpen) return new Set(count > 0 ? [SCALAR] : [])
  const [starts, stop, stride] = cells
    ? [cells.starts, cells.entryCount, 1]
    : [recent, recentLength, VALUE_INTS]
  const kinds = new Set<number>()
  for (let at = 0, last = -1; at < stop; at += stride) {
    const kind = opens(bytes[starts[at]]) ? bytes[starts[at]] : SCALAR
    if (kind !== last) kinds.add((last = kind))
  }
  return kinds
}

/** The keys that a node's values call for by themselves. */
function keysAt(node: JsonNode, bytes: Buffer, plan: JsonPlan): string[] {
  const kinds = kindsAt(node, bytes)
  const isWantedAsText = (): boolean =>
    plan.textNames.includes(namesIn(node.id).join(plan.nested ? '.' : '_'))
  if (kinds.size > 1 || node.isOpaque() || (kinds.has(OPEN_OBJECT) && isWantedAsText()))
    return [node.id + AS_JSON]
  if (kinds.has(OPEN_ARRAY) || node.members.size > 0)
    return node.children().flatMap((child) => keysAt(child, bytes, plan))
  return [node.id + (kinds.has(OPEN_OBJECT) ? ONLY_EMPTY : kinds.has(SCALAR) ? '' : ONLY_NULL)]
}

function sizesOfArrays({ arrays, itemCount }: JsonNode): Int32Array {
  const sizes = new Int32Array(arrays ? arrays.length / 2 : 0)
  for (let array = sizes.length - 1, next = itemCount; array >= 0; next -= sizes[array--])
    sizes[array] = next - arrays!.items[array * 2 + 1]
  return sizes
}

/** The owners of a node's values, counted among the values at `above`. Flattening leaves out the objects between. */
function slotsOf(node: JsonNode, above: string): Places {
  let slots = node.allOwners()
  for (let inner = node; inner.parent!.id !== above && inner !== inner.parent!.item; inner = inner.parent!) {
    const outer = inner.parent!.allOwners()
    if (outer) slots = slots ? slots.map((slot) => outer[slot]) : outer.subarray(0, node.count)
  }
  return slots ?? node.count
}

/** The chunk's columns, in the shape that it and the chunks before it call for. */
export function columnsOf(
  root: JsonNode,
  request: ScanRequest,
  plan: JsonPlan,
): Pick<Scan, 'columns' | 'placesAt'> {
  const { bytes, view, decoder } = request
  const nodes = new Map<string, JsonNode>()
  const enter = (node: JsonNode): void => {
    nodes.set(node.id, node)
    node.children().forEach(enter)
  }
  root.children().forEach(enter)
  const own = root.children().flatMap((node) => keysAt(node, bytes, plan))

  /** Also a leaf below a null or a `{}` of this chunk, so that the file keeps that if the others go. */
  function isOwn({ path }: Leaf): boolean {
    const deepest = path.findLast(({ id }) => nodes.has(id))
    return (
      deepest === path.at(-1) || (deepest !== undefined && nodes.get(deepest.id)!.children().length === 0)
    )
  }

  function columnOf(key: string, { path, whyJson }: Leaf): ScannedColumn {
    const node = nodes.get(path.at(-1)!.id)
    // Made now, as the memory that `build` takes is soon taken back.
    const cells = node?.cells ?? request.newCells(key, node?.count ?? 0)
    node?.code(cells)
    const text = whyJson ? { bytes, view, decoder, unescape: compactJson } : undefined
    return { key, build: () => ({ cells, lists: [], text }) }
  }

  return {
    columns: [...arrangeJson([...request.keys, ...own])].flatMap(([key, leaf]) =>
      isOwn(leaf) ? columnOf(key, leaf) : [],
    ),
    placesAt(id, above = '') {
      const isRepeated = id.endsWith(REPEATS)
      const node = nodes.get(isRepeated ? id.slice(0, -REPEATS.length) : id)
      return !node ? NOWHERE : isRepeated ? sizesOfArrays(node) : slotsOf(node, above)
    },
  }
}

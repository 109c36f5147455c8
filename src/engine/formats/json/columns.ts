import { REPEATS, type Places } from '../../columns/nesting.ts'
import type { Verbatim } from '../../columns/values.ts'
import type { Leaf, Scan, ScannedColumn, ScanRequest } from '../text-format.ts'
import { arrangeJson, AS_JSON, namesIn, ONLY_EMPTY, ONLY_NULL } from './keys.ts'
import { BARE, type JsonNode, STRING } from './node.ts'
import type { JsonPlan } from './plan.ts'
import { compactJson } from './unescape.ts'

const NOWHERE: Places = new Int32Array()
const VERBATIM: Partial<Record<number, Verbatim>> = { [BARE]: 'bare', [STRING]: 'quoted' }

/** The keys that a node's values call for by themselves. */
function keysAt(node: JsonNode, plan: JsonPlan): string[] {
  const { id, count, objectCount, arrayCount } = node
  if (objectCount + arrayCount === 0) return [count > 0 ? id : id + ONLY_NULL]
  const isWantedAsText = objectCount > 0 && plan.textNames.includes(namesIn(id).join(plan.nested ? '.' : '_'))
  if (Math.max(objectCount, arrayCount) < count || node.isOpaque() || isWantedAsText) return [id + AS_JSON]
  const children = node.children()
  return children.length > 0 ? children.flatMap((child) => keysAt(child, plan)) : [id + ONLY_EMPTY]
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
  const own = root.children().flatMap((node) => keysAt(node, plan))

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
    const verbatim = VERBATIM[node?.forms ?? 0]
    return { key, build: () => ({ cells, lists: [], text, verbatim }) }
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

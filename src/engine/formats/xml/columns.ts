import { ITEM, repeats } from '../../columns/nesting.ts'
import type { Unescape } from '../../columns/values.ts'
import { appendText } from '../../columns/values.ts'
import type { Scan, ScannedColumn, ScanRequest } from '../text-format.ts'
import { type Derived, lengths, presence, type ReadText, tagLists, takeDerivedText } from './derived.ts'
import { LENGTH, TEXT } from './keys.ts'
import { type CellLayout, layOut, layOutOwn } from './layout.ts'
import type { XmlPlan } from './scan.ts'
import type { Tree, XmlNode } from './tree.ts'

/** An element's text is placed at its end, after its attributes and children. */
function firstValueOffset({ starts, ends }: XmlNode): number {
  for (let index = 0; index < starts.length; index++) {
    if (ends.items[index] > starts.items[index]) return ends.items[index]
  }
  return -1
}

function keyOf({ name, key }: XmlNode): string {
  return name.startsWith('@') ? key : key ? `${key}/${TEXT}` : TEXT
}

/** A tree's columns, in the order of their first values. */
export function columnsOf(
  tree: Tree,
  request: ScanRequest,
  repeated: Set<string>,
  { derivations, nested }: XmlPlan,
  unescape: Unescape,
): ScannedColumn[] {
  const { row } = tree
  const raw = { bytes: request.bytes, view: request.view, decoder: request.decoder, unescape }
  const read: ReadText = (start, end, sink) => appendText(raw, start, end, sink)
  // A list of tags is not made by a repeated element.
  const elements = new Set([...repeated].filter((key) => !derivations.has(key)))
  const column = (key: string, lay: () => CellLayout | Derived): ScannedColumn => ({
    key,
    build() {
      const { bounds, lists, text } = lay() as CellLayout & Partial<Derived>
      const cells = request.newCells(key, bounds.length / 2, text?.view)
      cells.append(bounds, 0, 2, 0, bounds.length / 2)
      return { cells, lists, text: text && { ...text, unescape: takeDerivedText, decoder: null } }
    },
  })

  const nodes = tree.recorded
    .filter(({ name }) => name !== '@xmlns' && !name.startsWith('@xmlns:'))
    .map((node) => ({ node, key: keyOf(node), first: firstValueOffset(node) }))
    .filter(({ first }) => first >= 0)
    .sort((a, b) => a.first - b.first)
  const columns = nodes.flatMap(({ node, key }) => {
    const layout = (): CellLayout => (nested ? layOutOwn(node) : layOut(node, elements, row))
    const derivation = derivations.get(key)
    if (derivation === 'length') return column(key.replace(TEXT, LENGTH), () => lengths(layout(), read))
    if (derivation === 'tags') return column(key, () => tagLists(layout(), read))
    return derivation ? [] : column(key, layout)
  })
  // A flag is a column also where it never occurs.
  const flags = [...derivations].flatMap(([key, derivation]) => {
    if (derivation !== 'presence' || !row || row.owners.length === 0) return []
    const node = nodes.find((candidate) => candidate.key === key)?.node
    const isRow = (index: number): boolean => row.ends.items[index] >= row.starts.items[index]
    return column(key, () => presence(node ? layOut(node, elements, row) : null, row.owners.length, isRow))
  })
  return [...columns, ...flags]
}

/** For the levels of `nestedLeaves`. */
export function placesIn({ recorded }: Tree): Scan['placesAt'] {
  const nodes = new Map(recorded.map((node) => [node.key, node]))
  return (id) => {
    const element = nodes.get(id.replace(/\[\]?$|\/?#text$/, ''))
    if (!element) return 0
    if (id.endsWith(TEXT) || id.endsWith(ITEM)) return element.owners.length
    const owners = element.owners.items.subarray(0, element.owners.length)
    const distinct = owners.filter((owner, index) => index === 0 || owner !== owners[index - 1])
    if (!repeats(id)) return distinct
    const sizes = new Int32Array(distinct.length)
    for (let index = 0, list = 0; index < owners.length; index++)
      sizes[distinct[list] === owners[index] ? list : ++list]++
    return sizes
  }
}

import { SluiceError } from '../../../contract/errors.ts'
import { LIMITS } from '../../../contract/limits.ts'
import { zeros } from '../../columns/arena.ts'
import type { Cells } from '../../columns/cells.ts'
import { IntList } from '../../columns/int-list.ts'
import { sameBytes } from '../../text/search.ts'
import { counted } from '../../text/words.ts'
import type { ScannedColumn, ScanRequest } from '../text-format.ts'
import { TEXT } from './keys.ts'

/** Elements `above` lead to the records. Those `beside` them, and all `ignored` within those, are not read. */
export type Place = 'above' | 'beside' | 'ignored' | 'record' | 'inside'

/** Small enough for V8 to keep unboxed. Its last bit tells attributes from elements. */
function spellingHash(view: DataView, at: number, length: number, prefix: string): number {
  let hash = 0
  for (let index = 0; index < length; index++)
    hash = (Math.imul(hash, 31) + view.getUint8(at + index)) & 0xfffffff
  return hash * 2 + prefix.length
}

/** An element or attribute at one path, with every occurrence of it in the chunk. */
export class XmlNode {
  readonly parent: XmlNode | null
  /** An attribute's starts with `@`. */
  readonly name: string
  readonly place: Place
  /** Whether it is a record or part of one. */
  readonly recorded: boolean
  readonly depth: number
  /** The path below the record. */
  readonly key: string
  readonly children = new Map<string, XmlNode>()

  private readonly spellings = new Map<number, XmlNode[]>()

  /** Where the name is spelled in the chunk, for comparing without making a string. */
  nameStart = 0
  nameLength = -1
  /** Guesses from last time: the first attribute, the first child, and what follows this node. */
  firstAttribute: XmlNode | null = null
  firstChild: XmlNode | null = null
  following: XmlNode | null = null

  /** For each occurrence: which occurrence of the parent holds it, and the range of its text. */
  readonly owners = new IntList()
  readonly starts = new IntList()
  readonly ends = new IntList()

  /** Of the occurrence now open. */
  lastChild: XmlNode | null = null
  hasText = false

  constructor(parent: XmlNode | null, name: string, place: Place) {
    this.parent = parent
    this.name = name
    this.place = place
    this.recorded = place === 'record' || place === 'inside'
    this.depth = parent ? parent.depth + 1 : 0
    this.key = place !== 'inside' ? '' : parent!.key ? `${parent!.key}/${name}` : name
  }

  /** The child, or with the prefix `@` the attribute, whose name is spelled at `at`, if it has been met. */
  childNamed(view: DataView, at: number, length: number, prefix: string): XmlNode | undefined {
    const candidates = this.spellings.get(spellingHash(view, at, length, prefix))
    return candidates?.find(
      (node) => node.nameLength === length && sameBytes(view, at, node.nameStart, length),
    )
  }

  spell(child: XmlNode, view: DataView, at: number, length: number, prefix: string): void {
    const hash = spellingHash(view, at, length, prefix)
    this.spellings.set(hash, [...(this.spellings.get(hash) ?? []), child])
    child.nameStart = at
    child.nameLength = length
  }

  /** From the root, such as `mediawiki/page`. */
  path(): string {
    return this.parent?.parent ? `${this.parent.path()}/${this.name}` : this.name
  }
}

export class Tree {
  readonly document = new XmlNode(null, '', 'above')
  record: XmlNode | null = null
  private readonly recordPath: string
  /** The record and all below it, parents first. */
  private readonly recorded: XmlNode[] = []

  constructor(recordPath: string) {
    this.recordPath = recordPath
  }

  add(parent: XmlNode, name: string): XmlNode {
    if (parent.depth > LIMITS.nesting)
      throw new SluiceError('limit', `Its elements nest past the limit of ${LIMITS.nesting} levels.`)
    // Elements that only hold others are not columns, so the exact count is checked later.
    if (this.recorded.length > 2 * LIMITS.columns)
      throw new SluiceError('limit', `It has more than the limit of ${counted(LIMITS.columns, 'column')}.`)
    const node = new XmlNode(parent, name, this.placeOf(parent, name))
    parent.children.set(name, node)
    if (node.place === 'record') this.record = node
    if (node.recorded) this.recorded.push(node)
    return node
  }

  private placeOf(parent: XmlNode, name: string): Place {
    if (parent.place !== 'above') return parent.recorded ? 'inside' : 'ignored'
    const path = parent.parent ? `${parent.path()}/${name}` : name
    return path === this.recordPath ? 'record' : this.recordPath.startsWith(`${path}/`) ? 'above' : 'beside'
  }

  /** Forgets the occurrences from an offset on. */
  rollBack(offset: number): void {
    for (const { owners, starts, ends } of this.recorded) {
      while (starts.last() >= offset) starts.length--
      owners.length = ends.length = starts.length
    }
  }

  /** Adds the keys of the elements that some parent holds more than once. */
  findRepeats(repeated: Set<string>): void {
    for (const { owners, key } of this.recorded.slice(1)) {
      for (let index = 1; index < owners.length; index++) {
        if (owners.items[index] !== owners.items[index - 1]) continue
        repeated.add(key)
        break
      }
    }
  }

  /** In the order of their first values. */
  columns(request: ScanRequest, repeated: Set<string>): ScannedColumn[] {
    return this.recorded
      .filter(({ name }) => name !== '@xmlns' && !name.startsWith('@xmlns:'))
      .map((node) => ({ node, first: firstValueOffset(node) }))
      .filter(({ first }) => first >= 0)
      .sort((a, b) => a.first - b.first)
      .map(({ node }) => {
        const key = node.name.startsWith('@') ? node.key : node.key ? `${node.key}/${TEXT}` : TEXT
        return { key, build: () => buildColumn(node, repeated, (count) => request.newCells(key, count)) }
      })
  }
}

/** An element's text is placed at its end, after its attributes and children. */
function firstValueOffset({ starts, ends }: XmlNode): number {
  for (let index = 0; index < starts.length; index++)
    if (ends.items[index] > starts.items[index]) return ends.items[index]
  return -1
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

/** One cell for each occurrence of the innermost repeated element, so that lists from one element line up. */
function buildColumn(
  node: XmlNode,
  repeated: Set<string>,
  newCells: (count: number) => Cells,
): { cells: Cells; lists: Int32Array[] } {
  const isOwnHolder = node.place === 'record' || repeated.has(node.key)
  const { holder, indices } = isOwnHolder ? { holder: node, indices: null } : holders(node, repeated)
  const count = holder.owners.length
  const bounds = zeros(Int32Array, count * 2)
  const starts = node.starts.items
  const ends = node.ends.items
  for (let index = 0; index < node.starts.length; index++) {
    const cell = indices ? indices[index] : index
    bounds[cell * 2] = starts[index]
    bounds[cell * 2 + 1] = ends[index]
  }
  const cells = newCells(count)
  cells.append(bounds, 0, 2, 0, count)

  const lists: Int32Array[] = []
  for (let item = holder; item.place === 'inside';) {
    const outer = holders(item, repeated)
    const sizes = new Int32Array(outer.holder.owners.length)
    for (const index of outer.indices) sizes[index]++
    lists.unshift(sizes)
    item = outer.holder
  }
  return { cells, lists }
}

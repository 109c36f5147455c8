import { SluiceError } from '../../../contract/errors.ts'
import { LIMITS } from '../../../contract/limits.ts'
import { IntList } from '../../columns/int-list.ts'
import { tooManyColumns } from '../../columns/limit.ts'
import { hashOfName, sameBytes } from '../../text/search.ts'

/** Elements `above` lead to the records. Those `beside` them, and all `ignored` within those, are not read. */
export type Place = 'above' | 'beside' | 'ignored' | 'record' | 'inside'

/** Beside the records, ids may serve as names. */
const MOST_UNREAD_NAMES = 1000

/** Its last bit tells attributes from elements. */
function spellingHash(view: DataView, at: number, length: number, prefix: string): number {
  return hashOfName(view, at, length) * 2 + prefix.length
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

  private fullPath?: string
  private readonly spellings = new Map<number, XmlNode[]>()

  /** Where the name is spelled in the chunk, for comparing without making a string. */
  nameStart = 0
  nameLength = -1
  /** Guesses from last time: the first attribute, the first child, and what follows this node. */
  firstAttribute: XmlNode | null = null
  firstChild: XmlNode | null = null
  following: XmlNode | null = null

  /** For each occurrence: which occurrence of the parent holds it, and the range of its text. */
  readonly owners: IntList
  readonly starts: IntList
  readonly ends: IntList

  /** Of the occurrence now open. */
  lastChild: XmlNode | null = null
  hasText = false
  /** Its children that have the record's name. */
  recordsWithin = 0

  constructor(parent: XmlNode | null, name: string, place: Place) {
    this.parent = parent
    this.name = name
    this.place = place
    this.recorded = place === 'record' || place === 'inside'
    // What is not recorded keeps its lists empty, and so can share one.
    const newList = (): IntList => (this.recorded || !parent ? new IntList() : parent.owners)
    this.owners = newList()
    this.starts = newList()
    this.ends = newList()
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

  /** Children that are not read are known only to save looking them up. */
  forgetUnread(): void {
    for (const [name, child] of this.children) {
      child.following = null
      if (child.place === 'beside' || child.place === 'ignored') this.children.delete(name)
    }
    this.spellings.clear()
    this.firstChild = this.firstAttribute = null
  }

  /** From the root, such as `mediawiki/page`. */
  path(): string {
    return (this.fullPath ??= this.parent?.parent ? `${this.parent.path()}/${this.name}` : this.name)
  }
}

function hasRepeat({ items, length }: IntList): boolean {
  for (let index = 1; index < length; index++) if (items[index] === items[index - 1]) return true
  return false
}

export class Tree {
  readonly document = new XmlNode(null, '', 'above')
  record: XmlNode | null = null
  /** The child of the record whose occurrences are the rows, if there is one. */
  row: XmlNode | null = null
  private readonly recordPath: string
  private readonly rowElement: string
  /** The record and all below it, parents first. */
  readonly recorded: XmlNode[] = []

  constructor(recordPath: string, rowElement: string) {
    this.rowElement = rowElement
    this.recordPath = recordPath
  }

  add(parent: XmlNode, name: string): XmlNode {
    if (parent.depth > LIMITS.nesting)
      throw new SluiceError('limit', `Its elements nest past the limit of ${LIMITS.nesting} levels.`)
    // Elements that only hold others are not columns, so the exact count is checked later.
    if (this.recorded.length > 2 * LIMITS.columns) throw tooManyColumns()
    if (!parent.recorded && parent.children.size >= MOST_UNREAD_NAMES) parent.forgetUnread()
    const node = new XmlNode(parent, name, this.placeOf(parent, name))
    parent.children.set(name, node)
    if (node.place === 'record') this.record = node
    if (parent === this.record && name === this.rowElement) this.row = node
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
    for (const node of this.recorded)
      if (node !== this.record && node !== this.row && hasRepeat(node.owners)) repeated.add(node.key)
  }

  /** Sees to it that the record last added has a row, and gives how many it has. */
  finishRows(recordEnd: number): number {
    if (!this.rowElement) return 1
    const record = this.record!.owners.length - 1
    const { owners, starts, ends } = this.row ?? this.add(this.record!, this.rowElement)
    if (owners.last() !== record) {
      // An end before its start marks a row that is only there to keep the record's own fields.
      owners.push(record)
      starts.push(recordEnd - 1)
      ends.push(recordEnd - 2)
    }
    let count = 1
    while (count < owners.length && owners.items[owners.length - 1 - count] === record) count++
    return count
  }
}

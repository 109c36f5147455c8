import { resized, unfilled } from '../../columns/arena.ts'
import type { Cells } from '../../columns/cells.ts'
import { IntList } from '../../columns/int-list.ts'
import { MAX_FIELDS } from './keys.ts'
import { OPEN_ARRAY, OPEN_OBJECT } from './tokens.ts'

/** What came next last time: a member, and the text that led from the value before to its value. */
export class Guess {
  node: JsonNode | null = null
  start = 0
  length = 0
}

export const BARE = 1
/** With no escape. */
export const STRING = 2
export const OTHER = 4

/** A value's start, its end, and its owner. */
export const VALUE_INTS = 3

/**
 * One place in the records, with every value there in the chunk apart from null. A value's *owner* is the number of
 * the object that it is a member of, or for an item its number among all items.
 */
export class JsonNode {
  readonly parent: JsonNode | null
  readonly id: string
  readonly depth: number
  /** Where in the chunk it was first met. */
  readonly offset: number
  /** By step. */
  readonly members = new Map<string, JsonNode>()
  /** The members by the hash of a key's bytes, for finding one without making a string. */
  readonly spellings = new Map<number, { start: number; length: number; node: JsonNode }[]>()
  item: JsonNode | null = null
  readonly first = new Guess()
  readonly next = new Guess()

  count = 0
  /** That of the last value, null included. */
  lastOwner = -1
  /** The values that are not in `cells` yet. */
  recent: Int32Array = unfilled(Int32Array, 4 * VALUE_INTS)
  recentLength = 0
  cells: Cells | null = null
  /** Of the values in `cells`. Null while each owner so far has one. */
  private owners: IntList | null = null
  /** For each array: which value it is, and the number of its first item. */
  arrays: IntList | null = null
  itemCount = 0
  objectCount = 0
  arrayCount = 0
  /** How its values were spelled, also those that were taken back: a mask of `BARE`, `STRING` and `OTHER`. */
  forms = 0
  /** Known to be kept as JSON text. */
  isJson = false

  constructor(parent: JsonNode | null, id: string, offset: number) {
    this.parent = parent
    this.id = id
    this.depth = parent ? parent.depth + 1 : 0
    this.offset = offset
  }

  /** Whether its parts are of no use. */
  isOpaque(): boolean {
    return this.isJson || (this.members.size > MAX_FIELDS && this.parent !== null)
  }

  children(): JsonNode[] {
    return this.item ? [...this.members.values(), this.item] : [...this.members.values()]
  }

  add(start: number, end: number, owner: number, form: number): void {
    this.forms |= form
    const at = this.recentLength
    if (at === this.recent.length) this.recent = resized(this.recent, at * 2)
    const { recent } = this
    recent[at] = start
    recent[at + 1] = end
    recent[at + 2] = owner
    this.recentLength = at + VALUE_INTS
    this.count++
  }

  /** Moves the recent values to `cells`. */
  code(cells: Cells): void {
    const { recent, recentLength } = this
    if (recentLength === 0) return
    if (!this.owners && recent[recentLength - 1] !== this.count - 1) {
      this.owners = new IntList()
      for (let owner = 0; owner < cells.count; owner++) this.owners.push(owner)
    }
    const { owners } = this
    if (owners) for (let at = 2; at < recentLength; at += VALUE_INTS) owners.push(recent[at])
    cells.append(recent, 0, VALUE_INTS, 0, recentLength / VALUE_INTS)
    this.recentLength = 0
  }

  /** The owner of each value. Null if it is the value's own number. */
  allOwners(): Int32Array | null {
    const { recent, recentLength, owners, count } = this
    if (recentLength === 0) return owners && owners.items.subarray(0, owners.length)
    if (recent[recentLength - 1] === count - 1) return null
    const all = new Int32Array(count)
    for (let value = 0; value < count; value++) all[value] = recent[value * VALUE_INTS + 2]
    return all
  }

  /** Forgets the values of the owners from `owner` on, and the places that were first met from `offset` on. */
  rollBack(bytes: Buffer, owner: number, offset: number): void {
    if (this.lastOwner < owner) return
    this.lastOwner = owner - 1
    const { recent, arrays, members } = this
    for (; this.recentLength > 0 && recent[this.recentLength - 1] >= owner; this.count--) {
      this.recentLength -= VALUE_INTS
      if (bytes[recent[this.recentLength]] === OPEN_OBJECT) this.objectCount--
      if (bytes[recent[this.recentLength]] === OPEN_ARRAY) this.arrayCount--
    }
    for (; arrays && arrays.length > 0 && arrays.items[arrays.length - 2] >= this.count; arrays.length -= 2)
      this.itemCount = arrays.last()
    if (this.item && this.item.offset >= offset) this.item = null
    this.item?.rollBack(bytes, this.itemCount, offset)
    const before = members.size
    for (const [step, member] of members) {
      if (member.offset >= offset) members.delete(step)
      else member.rollBack(bytes, this.count, offset)
    }
    if (members.size === before) return
    this.spellings.clear()
    this.first.node = null
    for (const { next } of members.values()) next.node = null
  }
}

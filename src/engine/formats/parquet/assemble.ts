import { lesser } from '../../text/search.ts'
import { NO_VALUES, type Vector } from '../../vectors/vector.ts'
import type { Node } from './read-schema.ts'

/** A leaf's levels, null where its path has none of that kind, and its values. */
export interface DecodedLeaf extends Pick<Vector, 'values' | 'offsets' | 'codes'> {
  count: number
  repetitions: Uint8Array | null
  definitions: Uint8Array | null
}

function slotsOf(
  { repetition, slotLevel, presentLevel }: Node,
  { count, repetitions, definitions }: DecodedLeaf,
  isFlat: boolean,
): Pick<Vector, 'length' | 'present'> {
  if (!definitions) return { length: count, present: null }
  let [present, length] = [definitions, count]
  if (!isFlat) {
    ;[present, length] = [new Uint8Array(count), 0]
    for (let index = 0; index < count; index++) {
      if (definitions[index] >= slotLevel && !(repetitions && repetitions[index] > repetition))
        present[length++] = definitions[index] >= presentLevel ? 1 : 0
    }
    present = present.subarray(0, length)
  }
  return { length, present: Buffer.prototype.includes.call(present, 0) ? present : null }
}

function offsetsOf(
  { repetition, presentLevel }: Node,
  { count, repetitions, definitions }: DecodedLeaf,
): Int32Array {
  const offsets = new Int32Array(count + 1)
  let [lists, items] = [0, 0]
  for (let index = 0; index < count; index++) {
    if (repetitions![index] <= repetition && definitions![index] >= presentLevel) offsets[lists++] = items
    if (repetitions![index] <= repetition + 1 && definitions![index] > presentLevel) items++
  }
  offsets[lists] = items
  return offsets.subarray(0, lists + 1)
}

/** The next place whose value starts at this level or above it. */
function nextAt(repetition: number, { count, repetitions }: DecodedLeaf, place: number): number {
  while (repetitions && place < count && repetitions[place] > repetition) place++
  return place
}

/** Whether two leaves tell the same of a struct or of a map's entries, and of all above. */
function agreeOn({ type, repetition, presentLevel }: Node, one: DecodedLeaf, other: DecodedLeaf): boolean {
  const deeper = Number(type.kind !== 'struct')
  const levelsAt = ({ repetitions, definitions }: DecodedLeaf, place: number): number =>
    ((repetitions?.[place] ?? 0) << 8) | lesser(definitions?.[place] ?? 0, presentLevel + deeper)
  for (let first = 0, second = 0; ; first++, second++) {
    first = nextAt(repetition + deeper, one, first)
    second = nextAt(repetition + deeper, other, second)
    if (first === one.count || second === other.count) return first === one.count && second === other.count
    if (levelsAt(one, first) !== levelsAt(other, second)) return false
  }
}

/** Puts a column together from its leaves, each of which knows the shape of all above it. Null if they disagree. */
export function assembleVector(node: Node, leafAt: (leaf: Node) => DecodedLeaf): Vector | null {
  let doAgree = true
  function visit(inner: Node): { vector: Vector; leaf: DecodedLeaf } {
    if (inner.children.length === 0) {
      const leaf = leafAt(inner)
      const { values, offsets, codes } = leaf
      return {
        leaf,
        vector: { ...slotsOf(inner, leaf, inner === node), values, offsets, codes, children: [] },
      }
    }
    const below = inner.children.map(visit)
    const [{ leaf }, ...others] = below
    doAgree &&= others.every((other) => agreeOn(inner, leaf, other.leaf))
    const offsets = inner.type.kind === 'struct' ? undefined : offsetsOf(inner, leaf)
    return {
      leaf,
      vector: {
        ...slotsOf(inner, leaf, false),
        values: NO_VALUES,
        offsets,
        children: below.map(({ vector }) => vector),
      },
    }
  }
  const { vector } = visit(node)
  return doAgree ? vector : null
}

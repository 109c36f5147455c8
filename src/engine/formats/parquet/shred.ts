import { childrenOf, type DataType } from '../../../contract/data-type.ts'
import { roomToPack } from './hybrid.ts'
import type { Vector } from '../../vectors/vector.ts'

/** Dremel's levels, one for each value or for what is missing in its place. Null where all are 0, or all are the highest. */
export interface Levels {
  count: number
  repetitions: Uint16Array | null
  definitions: Uint16Array | null
  maxRepetition: number
  maxDefinition: number
}

export function rowLevels(count: number): Levels {
  return { count, repetitions: null, definitions: null, maxRepetition: 0, maxDefinition: 0 }
}

/** The levels that reach this far each meet one slot of the vector. */
function throughOptional(levels: Levels, present: Uint8Array | null): Levels {
  const { count, definitions: above, maxDefinition: reached } = levels
  const maxDefinition = reached + 1
  if (!above && !present) return { ...levels, maxDefinition }
  const definitions = roomToPack(count)
  if (!above && reached === 0) definitions.set(present!.subarray(0, count))
  else {
    for (let index = 0, slot = 0; index < count; index++) {
      const level = above ? above[index] : reached
      definitions[index] = level === reached ? level + (present ? present[slot++] : 1) : level
    }
  }
  return { ...levels, definitions, maxDefinition }
}

function throughRepeated(levels: Levels, offsets: Int32Array): Levels {
  const { count, maxDefinition: reached } = levels
  const maxRepetition = levels.maxRepetition + 1
  const most = count + offsets.at(-1)!
  const [repetitions, definitions] = [roomToPack(most), roomToPack(most)]
  let next = 0
  for (let index = 0, list = 0; index < count; index++) {
    const level = levels.definitions ? levels.definitions[index] : reached
    const size = level === reached ? offsets[list + 1] - offsets[list++] : 0
    repetitions[next] = levels.repetitions ? levels.repetitions[index] : 0
    definitions[next++] = size > 0 ? level + 1 : level
    for (let item = 1; item < size; item++) {
      repetitions[next] = maxRepetition
      definitions[next++] = level + 1
    }
  }
  return { count: next, repetitions, definitions, maxRepetition, maxDefinition: reached + 1 }
}

/** Visits a column's leaves in the order of its schema. The levels are in the arena. */
export function shred(
  type: DataType,
  vector: Vector,
  above: Levels,
  visit: (type: DataType, vector: Vector, levels: Levels) => void,
  isKey = false,
): void {
  const own = isKey ? above : throughOptional(above, vector.present)
  const children = childrenOf(type)
  if (children.length === 0) return visit(type, vector, own)
  const inner = type.kind === 'struct' ? own : throughRepeated(own, vector.offsets!)
  children.forEach((child, place) =>
    shred(child.type, vector.children[place], inner, visit, type.kind === 'map' && place === 0),
  )
}

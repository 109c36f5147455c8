import { childrenOf, type DataType, type Field } from '../../contract/data-type.ts'
import { sumOf } from '../../contract/lists.ts'
import { type Batch, isBytes, newValues, presentCount, type Vector } from './vector.ts'

function joinPresent(vectors: Vector[], length: number): Uint8Array | null {
  if (vectors.every(({ present }) => !present)) return null
  const joined = new Uint8Array(length).fill(1)
  let at = 0
  for (const vector of vectors) {
    if (vector.present) joined.set(vector.present, at)
    at += vector.length
  }
  return joined
}

function joinOffsets(vectors: Vector[]): Int32Array {
  const joined = new Int32Array(sumOf(vectors, ({ offsets }) => offsets!.length - 1) + 1)
  let at = 0
  for (const { offsets } of vectors as Required<Vector>[]) {
    const base = joined[at]
    for (let index = 1; index < offsets.length; index++) joined[++at] = base + offsets[index]
  }
  return joined
}

/** Vectors that share their entries add them once. */
function joinBytes(vectors: Vector[]): Pick<Vector, 'values' | 'offsets' | 'codes'> {
  const hasCodes = vectors.some(({ codes }) => codes)
  const owners = hasCodes ? [...new Map(vectors.map((vector) => [vector.offsets, vector])).values()] : vectors
  const parts = owners.map(({ values, offsets }) => values.subarray(0, offsets!.at(-1)) as Uint8Array)
  const entries = {
    values: parts.length === 1 ? parts[0] : Buffer.concat(parts),
    offsets: joinOffsets(owners),
  }
  if (!hasCodes) return entries
  let entryCount = 0
  const bases = new Map(
    owners.map(({ offsets }) => [offsets, (entryCount += offsets!.length - 1) - offsets!.length + 1]),
  )
  const joined = new Int32Array(sumOf(vectors, presentCount))
  let at = 0
  for (const { codes, offsets } of vectors) {
    const base = bases.get(offsets)!
    const count = codes ? codes.length : offsets!.length - 1
    for (let index = 0; index < count; index++) joined[at++] = base + (codes ? codes[index] : index)
  }
  return { ...entries, codes: joined }
}

/** One after another. There is at least one. */
export function joinVectors(type: DataType, vectors: Vector[]): Vector {
  if (vectors.length === 1) return vectors[0]
  const length = sumOf(vectors, (vector) => vector.length)
  const present = joinPresent(vectors, length)
  if (isBytes(type)) return { length, present, ...joinBytes(vectors), children: [] }
  const values = newValues(
    type,
    sumOf(vectors, (vector) => vector.values.length) / (newValues(type, 1).length || 1),
  )
  let at = 0
  for (const vector of vectors) {
    if (vector.values.length > 0) values.set(vector.values as never, at)
    at += vector.values.length
  }
  const children = childrenOf(type).map((child, place) =>
    joinVectors(
      child.type,
      vectors.map((vector) => vector.children[place]),
    ),
  )
  return { length, present, values, offsets: vectors[0].offsets && joinOffsets(vectors), children }
}

export function joinBatches(fields: Field[], batches: Batch[]): Batch {
  return {
    rowCount: sumOf(batches, ({ rowCount }) => rowCount),
    columns: fields.map(({ type }, place) =>
      joinVectors(
        type,
        batches.map(({ columns }) => columns[place]),
      ),
    ),
  }
}

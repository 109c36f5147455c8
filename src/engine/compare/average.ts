import type { DataType } from '../../contract/data-type.ts'
import { withDatabase } from '../query/database.ts'
import { columnAt, readParquet } from '../query/sql.ts'
import { toPlain } from '../vectors/plain-values.ts'
import { isLongDecimal, type Vector, wordsOf } from '../vectors/vector.ts'

const WORD = 2 ** 32

export function isNumber({ kind }: DataType): boolean {
  return kind === 'integer' || kind === 'float' || kind === 'decimal'
}

/** Without its missing values. A decimal gives its digits. */
function numbersOf(type: DataType, vector: Vector): ArrayLike<number> {
  const { values } = vector
  // Text formats may give numbers back as text.
  if (!isNumber(type) || isLongDecimal(type))
    return toPlain(type, vector).flatMap((value) => (value === null ? [] : Number(value)))
  const isUnsigned = type.kind === 'integer' && type.unsigned
  if (!(values instanceof BigInt64Array))
    return isUnsigned ? new Uint32Array(values.buffer, values.byteOffset, values.length) : values
  const words = wordsOf(values)
  const numbers = new Float64Array(values.length)
  for (let index = 0; index < numbers.length; index++) {
    const high = words[2 * index + 1]
    numbers[index] = (isUnsigned ? high >>> 0 : high) * WORD + (words[2 * index] >>> 0)
  }
  return numbers
}

/** Of a column's finite values. */
export class Average {
  private count = 0
  private sum = 0
  private magnitude = 0

  /** By DuckDB, which shares no code with the readers that are checked against it. */
  static async inParquet(path: string, place: number, scratch: string): Promise<Average> {
    const values = `SELECT ${columnAt(place)}::DOUBLE AS value FROM ${readParquet(path, place + 1)}`
    const query = `SELECT count(*), sum(value), sum(abs(value)) FROM (${values}) WHERE isfinite(value)`
    const [totals] = await withDatabase(scratch, (database) => database.rows(query))
    const average = new Average()
    ;[average.count, average.sum, average.magnitude] = totals.map(Number)
    return average
  }

  add(type: DataType, vector: Vector): void {
    const numbers = numbersOf(type, vector)
    let [count, sum, magnitude] = [0, 0, 0]
    for (let index = 0; index < numbers.length; index++) {
      const value = numbers[index]
      if (!Number.isFinite(value)) continue
      count++
      sum += value
      magnitude += Math.abs(value)
    }
    const unit = type.kind === 'decimal' ? 10 ** type.scale : 1
    this.count += count
    this.sum += sum / unit
    this.magnitude += magnitude / unit
  }

  get value(): number | null {
    return this.count > 0 ? this.sum / this.count : null
  }

  /** Sums in another order differ in their last digits, and a 32-bit float that was text differs in more. */
  agreesWith(other: Average, type: DataType): boolean {
    const tolerance = type.kind === 'float' && type.bits === 32 ? 1e-6 : 1e-9
    return (
      this.count === other.count &&
      (Object.is(this.sum, other.sum) || Math.abs(this.sum - other.sum) <= tolerance * this.magnitude)
    )
  }
}

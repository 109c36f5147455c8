import type { DataType, Field } from '../../contract/data-type.ts'
import type { ColumnProfile } from '../../contract/view.ts'
import { fieldsOfTable } from '../export/fields.ts'
import type { Profiled } from './dataset.ts'

/** What all of a column's values have in common. */
export interface Facts extends Pick<ColumnProfile, 'min' | 'max' | 'longest' | 'distinct'> {
  /** Of the values that are not missing. */
  count: number
  isFilled: boolean
  isFinite: boolean
}

/** It has no facts if its declared type is wanted. */
export interface Fitted extends Field {
  facts?: Facts
}

const INTEGER_BITS = [8, 16, 32, 64] as const

export function integerRange({ bits, unsigned }: DataType & { kind: 'integer' }): [bigint, bigint] {
  const span = 2n ** BigInt(bits)
  return unsigned ? [0n, span - 1n] : [-span / 2n, span / 2n - 1n]
}

/** The least and the greatest value that an integer column holds, or else could hold. */
function rangeOf(type: DataType & { kind: 'integer' }, facts?: Facts): [bigint, bigint] {
  return facts?.count ? [BigInt(facts.min!), BigInt(facts.max!)] : integerRange(type)
}

/** Integers become signed, or else a decimal, unless the target `hasUnsigned`. Decimals keep their scale. */
export function narrowed({ type, facts }: Omit<Fitted, 'name'>, hasUnsigned = false): DataType {
  if (type.kind === 'decimal' && facts?.count) {
    const whole = [facts.min!, facts.max!].map((text) => /^-?0*(\d*)/.exec(text)![1].length)
    return { ...type, precision: Math.max(Math.max(...whole) + type.scale, 1) }
  }
  if (type.kind !== 'integer') return type
  const [min, max] = rangeOf(type, facts)
  const unsigned = hasUnsigned && min >= 0n
  const fitting = INTEGER_BITS.map((bits) => ({ kind: 'integer' as const, bits, unsigned })).find(
    (candidate) => {
      const [least, most] = integerRange(candidate)
      return least <= min && max <= most
    },
  )
  return fitting ?? { kind: 'decimal', precision: String(max).length, scale: 0 }
}

/** Each change of the target or the name asks again, and a footer can be large. */
let latest: { folder: string; fields: Field[] } | undefined

/** A table without rows has nothing to narrow by. */
export async function fittedFields({ dataset, profile }: Profiled, narrow: boolean): Promise<Fitted[]> {
  if (latest?.folder !== dataset.folder) latest = { folder: dataset.folder, fields: fieldsOfTable(dataset) }
  const fields = latest.fields.map(({ type }, place): Fitted => ({ name: dataset.columns[place].name, type }))
  const rows = dataset.rows.kept
  for (const field of narrow && rows > 0 ? fields : []) {
    const { nulls, min, max, longest, distinct, bins } = await profile(field.name)
    const [count, binned] = [rows - nulls, bins.reduce((sum, bin) => sum + bin.count, 0)]
    field.facts = { min, max, longest, distinct, count, isFilled: nulls === 0, isFinite: binned === count }
  }
  return fields
}

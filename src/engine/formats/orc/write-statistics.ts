import type { DataType } from '../../../contract/data-type.ts'
import { floorDivide } from '../../profile/scale.ts'
import { decimalText } from '../../text/decimal.ts'
import { UNITS_PER_SECOND } from './calendar.ts'
import type { Statistics } from './messages.ts'
import { MAX_DIGITS } from './schema.ts'
import { MAX_BOUND_BYTES, type Summary } from './summary.ts'

const LAST_CODE_POINT = 0x10ffff

/** The whole characters that fit. */
const startOf = (text: Uint8Array): string =>
  new TextDecoder('utf-8', { ignoreBOM: true }).decode(text.subarray(0, MAX_BOUND_BYTES - 1), {
    stream: true,
  })

/** A short text that sorts after all with this start. */
function upperBound(text: Uint8Array): Uint8Array | undefined {
  const points = Array.from(startOf(text), (character) => character.codePointAt(0)!)
  while (points.at(-1) === LAST_CODE_POINT) points.pop()
  const last = points.pop()
  if (last === undefined) return undefined
  // The surrogates are no characters.
  return Buffer.from(String.fromCodePoint(...points, last === 0xd7ff ? 0xe000 : last + 1))
}

function textBounds(min: Uint8Array, max: Uint8Array): Statistics['texts'] {
  return {
    ...(min.length > MAX_BOUND_BYTES ? { lowerBound: Buffer.from(startOf(min)) } : { min }),
    ...(max.length > MAX_BOUND_BYTES ? { upperBound: upperBound(max) } : { max }),
  }
}

function millisAndNanos(units: bigint, perSecond: number): [bigint, number] {
  const nanos = units * BigInt(1e9 / perSecond)
  const millis = floorDivide(nanos, 1_000_000n)
  return [millis, Number(nanos - millis * 1_000_000n) + 1]
}

function typedStatistics(type: DataType, summary: Summary): Statistics {
  const { min, max, sum = 0n } = summary as { min?: bigint; max?: bigint; sum?: bigint }
  switch (type.kind) {
    case 'boolean':
      return { booleans: { trues: [Number(sum)] } }
    case 'integer':
    case 'time':
      return { integers: { min, max, sum: BigInt.asIntN(64, sum) === sum ? sum : undefined } }
    case 'float': {
      const none = summary.count > 0 ? NaN : undefined
      return {
        floats: {
          min: (summary.min as number) ?? none,
          max: (summary.max as number) ?? none,
          sum: Number(sum),
        },
      }
    }
    case 'decimal': {
      const fits = (sum < 0n ? -sum : sum) < 10n ** BigInt(MAX_DIGITS)
      const text = (digits?: bigint): string | undefined =>
        digits === undefined ? undefined : decimalText(digits, type.scale)
      return { decimals: { min: text(min), max: text(max), sum: text(fits ? sum : undefined) } }
    }
    case 'date':
      return { dates: { min, max } }
    case 'timestamp': {
      if (summary.count === 0) return { timestamps: {} }
      const [first, last] = [min!, max!].map((units) => millisAndNanos(units, UNITS_PER_SECOND[type.unit]))
      return { timestamps: { min: first[0], minNanos: first[1], max: last[0], maxNanos: last[1] } }
    }
    case 'text': {
      const bounds = summary.count > 0 && textBounds(summary.min as Uint8Array, summary.max as Uint8Array)
      return { texts: { ...bounds, sum: BigInt(sum) } }
    }
    case 'binary':
      return { binaries: { sum: BigInt(sum) } }
    case 'list':
    case 'map':
      return { collections: { min: Number(min ?? 0), max: Number(max ?? 0), sum: Number(sum) } }
    default:
      return {}
  }
}

export function statisticsOf(type: DataType, summary: Summary): Statistics {
  return { count: summary.count, hasNull: Number(summary.hasNull), ...typedStatistics(type, summary) }
}

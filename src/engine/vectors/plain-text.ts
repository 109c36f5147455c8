import type { DataType } from '../../contract/data-type.ts'
import { dateText, timestampText, UNITS_PER_SECOND } from '../formats/orc/calendar.ts'

const NANOS = 1_000_000_000n

function floatText(value: number, bits: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf'
  const lengths = bits === 32 ? [6, 7, 8, 9] : []
  const short = lengths
    .map((digits) => Number(value.toPrecision(digits)))
    .find((near) => Math.fround(near) === value)
  return String(short ?? value).replace(/^-?\d+$/, '$&.0')
}

function scaledText(units: bigint, scale: number): string {
  const digits = String(units).replace(/\d+/, (all) => all.padStart(scale + 1, '0'))
  return scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits
}

/** A scalar from `toPlain`, in the grid's text form. */
export function plainText(type: DataType, value: unknown): string {
  switch (type.kind) {
    case 'float':
      return floatText(value as number, type.bits)
    case 'decimal':
      return scaledText(value as bigint, type.scale)
    case 'date':
      return dateText(value as number)
    case 'time':
    case 'timestamp': {
      const all = (value as bigint) * (NANOS / BigInt(UNITS_PER_SECOND[type.unit]))
      const nanos = ((all % NANOS) + NANOS) % NANOS
      const text = timestampText(Number((all - nanos) / NANOS), Number(nanos), 'zone' in type)
      return type.kind === 'time' ? text.replace(/^1970-01-02 00/, '24').replace('1970-01-01 ', '') : text
    }
    case 'binary':
      return (value as Buffer)
        .toString('latin1')
        .replace(
          /[^ -~]|["'\\]/g,
          (byte) => `\\x${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
        )
    default:
      return String(value)
  }
}

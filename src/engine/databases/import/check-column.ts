import { SluiceError } from '../../../contract/errors.ts'
import type { Incremental, SourceColumn } from '../../../contract/feeds/import.ts'
import type { ServerKind } from '../../../contract/feeds/server.ts'
import { QUOTING } from '../quoting.ts'
import { secondsOf, timeLiteral } from '../selection.ts'

/** The whole number, or the whole second, at or before `after`. */
export function firstFloor({ name, order }: SourceColumn, { after }: Incremental): string | undefined {
  if (after === undefined) return undefined
  const [, whole] = /^(-?\d{1,28})(\.\d{1,9})?$/.exec(after) ?? []
  if (order === 'number' && whole) return String(BigInt(whole) - 1n)
  if (order === 'time' && !Number.isNaN(secondsOf(after))) return String(secondsOf(after))
  throw new SluiceError('usage', `The value to start after must be a ${order}, as those of ${name} are.`, {
    advice: order === 'time' ? 'Write it as 2024-03-01, or as 2024-03-01 14:30:00.' : undefined,
  })
}

const floorLiteral = (kind: ServerKind, check: SourceColumn, floor: string): string =>
  check.order === 'time' ? timeLiteral(kind, check, Number(floor)) : String(BigInt(floor))

/** A zero date is imported as missing. */
const hasZeroDates = (kind: ServerKind, { order }: SourceColumn): boolean =>
  kind === 'mysql' && order === 'time'

/** For the server. It may let more rows through, which are sorted out here. */
export function fromFloor(kind: ServerKind, check: SourceColumn, floor?: string): string | undefined {
  if (floor === undefined) return undefined
  const name = QUOTING[kind].name(check.name)
  const zero = hasZeroDates(kind, check) ? ` OR ${name} < '1000-01-01'` : ''
  return `${name} >= ${floorLiteral(kind, check, floor)} OR ${name} IS NULL${zero}`
}

/** The rows that `fromFloor` leaves out. */
export function belowFloor(kind: ServerKind, check: SourceColumn, floor: string): string {
  const name = QUOTING[kind].name(check.name)
  const zero = hasZeroDates(kind, check) ? ` AND ${name} >= '1000-01-01'` : ''
  return `${name} < ${floorLiteral(kind, check, floor)}${zero}`
}

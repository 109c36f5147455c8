import { isUtf8 } from 'node:buffer'
import type { TimeUnit } from '../../../contract/data-type.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { LIMITS } from '../../../contract/limits.ts'
import { decimalText } from '../../text/decimal.ts'
import { checkDepth, Cursor, NO_SUCH_BRANCH, NO_SUCH_SYMBOL } from './cursor.ts'
import { mismatchError } from './mismatches.ts'
import type { RecordResolution, Resolution } from './resolve.ts'
import { DURATION_PARTS } from './scalars.ts'
import { type Scalar, takesNoBytes } from './schema.ts'
import { branchName, realBranches } from './table-types.ts'

// Values that no column type holds, as text. They are rare, so this is plain rather than fast.

const FRACTION_DIGITS: Record<TimeUnit, number> = { ms: 3, us: 6, ns: 9 }
/** Past this, a decimal gets an exponent and not a run of zeros. */
const MAX_PLAIN_SCALE = 1000

/** Two's complement. */
export function bigEndian(bytes: Buffer): bigint {
  return BigInt.asIntN(8 * bytes.length, BigInt(`0x0${bytes.toString('hex')}`))
}

function decimalJson(digits: bigint, scale: number): string {
  return scale < 0 || scale > MAX_PLAIN_SCALE ? `${digits}e${-scale}` : decimalText(digits, scale)
}

const bytesIn = ({ size }: Scalar, input: Cursor): Buffer => input.take(size ?? input.long())

/** The next value, which is a decimal of either kind. */
export function textOf(decimal: Scalar, input: Cursor): string {
  const bytes = bytesIn(decimal, input)
  if (decimal.scale !== undefined) return decimalJson(bigEndian(bytes), decimal.scale)
  const inner = new Cursor(bytes)
  return decimalJson(bigEndian(inner.take(inner.long())), inner.long())
}

function quoted(bytes: Buffer): string {
  if (!isUtf8(bytes)) throw new Error('some text is not UTF-8')
  return JSON.stringify(bytes.toString())
}

/** As ISO 8601, or as its number if it lies outside of the calendar. */
function integerJson(value: bigint, { type }: Scalar): string {
  if (type.kind !== 'date' && type.kind !== 'time' && type.kind !== 'timestamp') return String(value)
  const digits = 'unit' in type ? FRACTION_DIGITS[type.unit] : 0
  const perSecond = 10n ** BigInt(digits)
  const fraction = ((value % perSecond) + perSecond) % perSecond
  const seconds = Number((value - fraction) / perSecond) * ('unit' in type ? 1 : 86_400)
  const [day, clock] = (new Date(seconds * 1000).toJSON() ?? '').split(/[T.]/)
  if (!clock || (type.kind === 'time' && day !== '1970-01-01')) return String(value)
  const time = `${clock}.${String(fraction).padStart(digits, '0')}`
  if (type.kind === 'timestamp') return `"${day}T${time}${type.zone ? 'Z' : ''}"`
  return `"${type.kind === 'date' ? day : time}"`
}

function scalarJson(writer: Scalar, reader: Scalar, input: Cursor): string {
  switch (writer.kind) {
    case 'null':
      return 'null'
    case 'boolean':
      return String(input.take(1)[0] !== 0)
    case 'int':
    case 'long':
      return integerJson(input.bigLong(), reader)
    case 'float':
    case 'double': {
      const value = writer.kind === 'float' ? input.take(4).readFloatLE() : input.take(8).readDoubleLE()
      return Object.is(value, -0) ? '-0.0' : Number.isFinite(value) ? String(value) : `"${value}"`
    }
  }
  if (reader.logical?.includes('decimal')) return textOf(reader, input)
  const bytes = bytesIn(reader, input)
  if (reader.kind === 'string') return quoted(bytes)
  if (reader.logical === 'duration')
    return `{${DURATION_PARTS.map((name, place) => `"${name}":${bytes.readUInt32LE(4 * place)}`)}}`
  if (reader.logical === 'uuid')
    return `"${bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')}"`
  return `"${bytes.toString('base64')}"`
}

/** The next value. A union of several types is an object whose one key names the branch. */
export function jsonOf(root: RecordResolution, source: Cursor, path: string[]): string {
  // Joining ropes copies nothing, so the work stays linear however deep the value.
  function joined(list: string, item: string): string {
    if (list.length + item.length <= LIMITS.recordBytes) return list ? `${list},${item}` : item
    throw new SluiceError(
      'limit',
      `A value is longer as JSON than the limit of ${LIMITS.recordBytes >> 20} MB.`,
    )
  }

  function recordJson(record: RecordResolution, input: Cursor, depth: number): string {
    if (record.unfilled.length > 0) throw mismatchError(record, path)
    const values: string[] = []
    for (const { field, target } of record.written) {
      if (target) values[target.index] = json(target.resolution, input, depth + 1)
      else input.skip(field.type, depth + 1)
    }
    for (const { index, resolution, bytes } of record.defaults)
      values[index] = json(resolution, new Cursor(bytes), depth + 1)
    const members = record.reader.fields.map(
      (field, index) => `${JSON.stringify(field.originalName)}:${values[index]}`,
    )
    return `{${members.reduce(joined, '')}}`
  }

  function json(resolution: Resolution, input: Cursor, depth: number): string {
    checkDepth(depth)
    switch (resolution.kind) {
      case 'mismatch':
        throw mismatchError(resolution, path)
      case 'scalar':
        return scalarJson(resolution.writer, resolution.reader, input)
      case 'enum': {
        const place = input.pick(resolution.places, NO_SUCH_SYMBOL)
        if (place < 0) throw mismatchError(resolution, path)
        return JSON.stringify(resolution.reader.symbols[place])
      }
      case 'record':
        return recordJson(resolution, input, depth)
      case 'choice':
        return json(input.pick(resolution.branches, NO_SUCH_BRANCH), input, depth)
      case 'branch': {
        const branch = resolution.reader.branches[resolution.index]
        const value = json(resolution.resolution, input, depth)
        const isPlain = branch.kind === 'null' || realBranches(resolution.reader).length === 1
        return isPlain ? value : `{${JSON.stringify(branchName(branch))}:${value}}`
      }
      case 'collection': {
        const isMap = resolution.writer.kind === 'map'
        let items = ''
        for (let count; (count = input.itemCount(!isMap && takesNoBytes(resolution.writer.item))) > 0;) {
          for (; count > 0; count--) {
            const key = isMap ? `${quoted(input.take(input.long()))}:` : ''
            items = joined(items, key + json(resolution.item, input, depth + 1))
          }
        }
        return isMap ? `{${items}}` : `[${items}]`
      }
    }
  }

  return recordJson(root, source, 0)
}

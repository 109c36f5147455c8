import type { Field as StoredField } from 'apache-arrow/fb/field'
import type { Int } from 'apache-arrow/fb/int'
import type { Schema } from 'apache-arrow/fb/schema'
import type { DataType, Field } from '../../../contract/data-type.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { LIMITS } from '../../../contract/limits.ts'
import { unsupported } from '../../bytes/faults.ts'
import { distinctNames } from '../../columns/names.ts'
import { MAX_DECIMAL_DIGITS } from '../../columns/numbers.ts'
import { type ArrowField, type FixedForm, UNITS } from './layout.ts'
import { library, listOf, required } from './library.ts'

type Meaning = Omit<ArrowField, 'name' | 'children'>

const TEXT: DataType = { kind: 'text' }
const INT32: DataType = { kind: 'integer', bits: 32 }
const INT64: DataType = { kind: 'integer', bits: 64 }
const UNIT_NAMES = { s: 'seconds', ms: 'milliseconds', us: 'microseconds', ns: 'nanoseconds' }
const INTERVALS = [
  { declared: 'month_interval', width: 4, parts: ['months'] },
  { declared: 'day_time_interval', width: 8, parts: ['days', 'milliseconds'] },
  { declared: 'month_day_nano_interval', width: 16, parts: ['months', 'days', 'nanoseconds'] },
]

function fixed(declared: string, type: DataType, width: number, form: FixedForm = 'plain'): Meaning {
  return { declared, type, layout: { kind: 'fixed', width, form } }
}

function oneOf<const Value extends number>(value: number, allowed: Value[]): Value {
  if (!allowed.includes(value as Value)) throw new Error(`a type has a width of ${value}`)
  return value as Value
}

function notNegative(size: number): number {
  if (size < 0) throw new Error(`a type has a size of ${size}`)
  return size
}

function integer(stored: Int): Meaning {
  const bits = oneOf(stored.bitWidth(), [8, 16, 32, 64])
  return stored.isSigned()
    ? fixed(`int${bits}`, { kind: 'integer', bits }, bits / 8)
    : fixed(`uint${bits}`, { kind: 'integer', bits, unsigned: true }, bits / 8)
}

function decimal(bits: number, precision: number, scale: number): Meaning {
  if (precision < 1 || Math.max(precision, Math.abs(scale)) > 1000)
    throw new Error(`a decimal has ${precision} digits and a scale of ${scale}`)
  const declared = `decimal${bits}(${precision}, ${scale})`
  const width = oneOf(bits, [32, 64, 128, 256]) / 8
  const digits = Math.max(precision, scale)
  if (digits <= MAX_DECIMAL_DIGITS && scale >= 0)
    return fixed(declared, { kind: 'decimal', precision: digits, scale }, width)
  const layout = { kind: 'fixed', width, form: 'decimal-text', scale } as const
  return { declared, type: TEXT, layout, readAs: 'text, with every digit' }
}

function temporal(kind: string, details: <Table>(table: Table) => Table): Meaning | undefined {
  const fb = library()
  const unitOf = (stored: { unit(): number }): (typeof UNITS)[number] =>
    required(UNITS[stored.unit()], 'a unit')
  switch (kind) {
    case 'Date':
      return details(new fb.Date()).unit() === fb.DateUnit.DAY
        ? fixed('date32', { kind: 'date' }, 4)
        : fixed('date64', { kind: 'date' }, 8, 'date64')
    case 'Time':
    case 'Timestamp': {
      const stored = details(kind === 'Time' ? new fb.Time() : new fb.Timestamp())
      const given = unitOf(stored)
      const [unit, form] = given === 's' ? (['ms', 'seconds'] as const) : ([given, 'plain'] as const)
      if ('bitWidth' in stored) {
        const bits = oneOf(stored.bitWidth(), [unit === 'ms' ? 32 : 64])
        return fixed(`time${bits}[${given}]`, { kind: 'time', unit }, bits / 8, form)
      }
      const zone = stored.timezone()
      return zone
        ? fixed(`timestamp[${given}, tz=${zone}]`, { kind: 'timestamp', unit, zone }, 8, form)
        : fixed(`timestamp[${given}]`, { kind: 'timestamp', unit }, 8, form)
    }
    case 'Duration': {
      const unit = unitOf(details(new fb.Duration()))
      return { ...fixed(`duration[${unit}]`, INT64, 8), readAs: `a number of ${UNIT_NAMES[unit]}` }
    }
    case 'Interval': {
      const { declared, width, parts } = required(INTERVALS[details(new fb.Interval()).unit()], 'a unit')
      const fields = parts.map((name) => ({ name, type: name === 'nanoseconds' ? INT64 : INT32 }))
      return fixed(declared, { kind: 'struct', fields }, width, 'interval')
    }
  }
}

function structOf(children: ArrowField[]): DataType {
  const names = distinctNames(children.map(({ name }, place) => name || `field_${place + 1}`))
  return { kind: 'struct', fields: children.map(({ type }, place): Field => ({ name: names[place], type })) }
}

function union(isDense: boolean, ids: number[], children: ArrowField[]): Meaning {
  if (ids.length !== children.length) throw new Error('a union does not number its branches')
  const branches = children.filter(({ type }) => type.kind !== 'null')
  return {
    declared: isDense ? 'dense_union' : 'sparse_union',
    type: branches.length > 1 ? structOf(branches) : (branches[0]?.type ?? { kind: 'null' }),
    layout: { kind: 'union', isDense, ids },
    readAs: branches.length > 1 ? 'a struct with a field for each branch' : undefined,
  }
}

function meaningOf(stored: StoredField, children: ArrowField[]): Meaning {
  const fb = library()
  const kind = required(fb.Type[stored.typeType()], 'a type')
  const details = <Table>(table: Table): Table => required(stored.type(table), 'a type')
  const width = kind.startsWith('Large') ? 8 : 4
  const declared = kind
    .replace('Utf8', 'String')
    .replace(/\B[A-Z]/g, '_$&')
    .toLowerCase()
  const bytes: DataType = kind.includes('Utf8') ? TEXT : { kind: 'binary' }
  const wanted = /List|Map/.test(kind) ? 1 : kind === 'RunEndEncoded' ? 2 : 0
  if (children.length !== wanted && kind !== 'Struct_' && kind !== 'Union')
    throw new Error(`a ${declared} has ${children.length} parts`)
  const list: DataType = { kind: 'list', item: children[0]?.type }
  switch (kind) {
    case 'Null':
      return { declared, type: { kind: 'null' }, layout: { kind: 'null' } }
    case 'Bool':
      return { declared, type: { kind: 'boolean' }, layout: { kind: 'bits' } }
    case 'Int':
      return integer(details(new fb.Int()))
    case 'FloatingPoint': {
      const bits = oneOf(16 << details(new fb.FloatingPoint()).precision(), [16, 32, 64])
      const type: DataType = { kind: 'float', bits: bits === 16 ? 32 : bits }
      return fixed(`float${bits}`, type, bits / 8, bits === 16 ? 'half' : 'plain')
    }
    case 'Decimal': {
      const stated = details(new fb.Decimal())
      return decimal(stated.bitWidth(), stated.precision(), stated.scale())
    }
    case 'Utf8':
    case 'Binary':
    case 'LargeUtf8':
    case 'LargeBinary':
      return { declared, type: bytes, layout: { kind: 'bytes', width } }
    case 'Utf8View':
    case 'BinaryView':
      return { declared, type: bytes, layout: { kind: 'views' } }
    case 'FixedSizeBinary': {
      const size = notNegative(details(new fb.FixedSizeBinary()).byteWidth())
      return fixed(`${declared}[${size}]`, bytes, size)
    }
    case 'List':
    case 'LargeList':
      return { declared, type: list, layout: { kind: 'list', width } }
    case 'ListView':
    case 'LargeListView':
      return { declared, type: list, layout: { kind: 'list-views', width } }
    case 'FixedSizeList': {
      const size = notNegative(details(new fb.FixedSizeList()).listSize())
      return { declared: `${declared}[${size}]`, type: list, layout: { kind: 'fixed-list', size } }
    }
    case 'Map': {
      const { layout, children: pair } = children[0]
      if (layout.kind !== 'struct' || pair.length !== 2) throw new Error('a map is not made of pairs')
      const type: DataType = { kind: 'map', key: pair[0].type, value: pair[1].type }
      return { declared, type, layout: { kind: 'list', width } }
    }
    case 'Struct_':
      return children.length > 0
        ? { declared: 'struct', type: structOf(children), layout: { kind: 'struct' } }
        : { declared: 'struct<>', type: TEXT, layout: { kind: 'struct' }, readAs: 'the text {}' }
    case 'Union': {
      const stated = details(new fb.Union())
      const ids = listOf(stated.typeIdsLength() || children.length, (place) =>
        stated.typeIdsLength() ? stated.typeIds(place) : place,
      )
      return union(stated.mode() === fb.UnionMode.Dense, ids, children)
    }
    case 'RunEndEncoded':
      if (children[0].type.kind !== 'integer') throw new Error('the ends of runs are not integers')
      return { declared, type: children[1].type, layout: { kind: 'runs' } }
    default:
      return required(temporal(kind, details), 'a type')
  }
}

export function metadataOf(
  owner: Pick<Schema, 'customMetadata' | 'customMetadataLength'>,
): [key: string, value: string][] {
  const pairs = listOf(owner.customMetadataLength(), (index) => owner.customMetadata(index))
  return pairs.map((pair) => [pair.key() ?? '', pair.value() ?? ''])
}

/** Other extensions are read as what stores them. */
function extended(storage: Meaning, extension: string | undefined): Meaning {
  if (!extension) return storage
  const declared = `${extension} (${storage.declared})`
  if (declared === 'arrow.uuid (fixed_size_binary[16])') return fixed(declared, TEXT, 16, 'uuid')
  if (declared === 'arrow.bool8 (int8)') return fixed(declared, { kind: 'boolean' }, 1, 'bool8')
  const readAs = extension === 'arrow.json' ? undefined : 'the type that stores it'
  return { readAs, ...storage, declared }
}

export function readFields(schema: Schema, fileName: string): ArrowField[] {
  if (schema.endianness() !== library().Endianness.Little) throw unsupported(fileName, 'big-endian Arrow')
  // Damaged metadata can use one field many times over.
  let room = schema.bb!.capacity() / 4
  function readField(stored: StoredField, depth: number): ArrowField {
    if (depth > LIMITS.nesting)
      throw new SluiceError(
        'limit',
        `${fileName} is nested deeper than the limit of ${LIMITS.nesting} levels.`,
      )
    if (--room < 0) throw new Error('its schema repeats itself')
    const name = stored.name() ?? ''
    const children = listOf(stored.childrenLength(), (index) => readField(stored.children(index)!, depth + 1))
    const extension = new Map(metadataOf(stored)).get('ARROW:extension:name')
    const entries = { name, children, ...extended(meaningOf(stored, children), extension) }
    const dictionary = stored.dictionary()
    if (!dictionary) return entries
    const indexType = dictionary.indexType()
    const index = { name, children: [], ...(indexType ? integer(indexType) : fixed('int32', INT32, 4)) }
    return {
      name,
      declared: `dictionary<${index.declared}, ${entries.declared}>`,
      type: entries.type,
      layout: { kind: 'dictionary', id: Number(dictionary.id()), index, entries },
      children: [],
    }
  }
  return listOf(schema.fieldsLength(), (index) => readField(schema.fields(index)!, 1))
}

import type { Builder } from 'flatbuffers'
import { childrenOf, type DataType, type Field } from '../../../contract/data-type.ts'
import { UNITS } from './layout.ts'
import { library } from './library.ts'

/** The type's number, and the table of its details. */
function addType(builder: Builder, type: DataType): [number, number] {
  const fb = library()
  const { Type } = fb
  switch (type.kind) {
    case 'null':
      return [Type.Null, fb.Null.createNull(builder)]
    case 'boolean':
      return [Type.Bool, fb.Bool.createBool(builder)]
    case 'text':
      return [Type.Utf8, fb.Utf8.createUtf8(builder)]
    case 'binary':
      return [Type.Binary, fb.Binary.createBinary(builder)]
    case 'date':
      return [Type.Date, fb.Date.createDate(builder, fb.DateUnit.DAY)]
    case 'integer':
      return [Type.Int, fb.Int.createInt(builder, type.bits, !type.unsigned)]
    case 'float': {
      const precision = type.bits === 32 ? fb.Precision.SINGLE : fb.Precision.DOUBLE
      return [Type.FloatingPoint, fb.FloatingPoint.createFloatingPoint(builder, precision)]
    }
    case 'decimal':
      return [Type.Decimal, fb.Decimal.createDecimal(builder, type.precision, type.scale, 128)]
    case 'time':
      return [Type.Time, fb.Time.createTime(builder, UNITS.indexOf(type.unit), type.unit === 'ms' ? 32 : 64)]
    case 'timestamp': {
      const zone = type.zone ? builder.createString(type.zone) : 0
      return [Type.Timestamp, fb.Timestamp.createTimestamp(builder, UNITS.indexOf(type.unit), zone)]
    }
    case 'list':
      return [Type.List, fb.List.createList(builder)]
    case 'map':
      return [Type.Map, fb.Map.createMap(builder, false)]
    case 'struct':
      return [Type.Struct_, fb.Struct_.createStruct_(builder)]
  }
}

/** A map's entries and keys are the only fields that are never missing. */
function addField(builder: Builder, { name, type }: Field, role?: 'entries' | 'key'): number {
  const { Field } = library()
  const children =
    type.kind === 'map'
      ? [
          addField(
            builder,
            { name: 'entries', type: { kind: 'struct', fields: childrenOf(type) } },
            'entries',
          ),
        ]
      : childrenOf(type).map((child, place) =>
          addField(
            builder,
            type.kind === 'list' ? { ...child, name: 'item' } : child,
            role === 'entries' && place === 0 ? 'key' : undefined,
          ),
        )
  const childList = Field.createChildrenVector(builder, children)
  const storedName = builder.createString(name)
  const [number, details] = addType(builder, type)
  Field.startField(builder)
  Field.addName(builder, storedName)
  Field.addNullable(builder, !role)
  Field.addTypeType(builder, number)
  Field.addType(builder, details)
  Field.addChildren(builder, childList)
  return Field.endField(builder)
}

export function addSchema(builder: Builder, fields: Field[]): number {
  const { Schema, Endianness } = library()
  const added = fields.map((field) => addField(builder, field))
  return Schema.createSchema(builder, Endianness.Little, Schema.createFieldsVector(builder, added), 0, 0)
}

import type { DataType } from '../../../contract/data-type.ts'
import { avroSchemaOf } from '../../formats/avro/schema-of.ts'
import { writer } from '../../formats/avro/write.ts'
import { type Fitted, narrowed } from '../narrow.ts'
import { jsonText, type Speller } from './dialect.ts'

/** As Sluice writes Avro, except that a column known to be filled is required. */
export function tableSchema(fields: Fitted[], name: string): object {
  const schema = avroSchemaOf(fields, name) as { fields: { type: unknown[]; default?: null }[] }
  for (const [place, field] of schema.fields.entries()) {
    if (!fields[place].facts?.isFilled) continue
    Object.assign(field, { type: field.type[1] })
    delete field.default
  }
  return schema
}

function narrowType(field: Fitted): DataType {
  const type = field.facts ? narrowed(field) : field.type
  // Avro has no integer below 32 bits.
  return field.facts && type.kind === 'integer' ? { kind: 'integer', bits: type.bits === 64 ? 64 : 32 } : type
}

export const avro: Speller = (given, name, remarks) => {
  const fields = given.map((field) => ({ ...field, type: narrowType(field) }))
  remarks.caveats.push(...writer.caveats(fields, { path: name, format: 'avro', codec: 'none' }))
  return jsonText(tableSchema(fields, name))
}

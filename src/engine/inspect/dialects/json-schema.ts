import type { Field } from '../../../contract/data-type.ts'
import { type Fitted, integerRange, narrowed } from '../narrow.ts'
import { jsonText, type Speller } from './dialect.ts'

// Of a row as `export/select.ts` writes it in JSON.

type Schema = Record<string, unknown>

const FOUR_DIGIT_YEAR = /^\d{4}-\d\d-\d\d(?! \(BC)/

function objectOf(fields: Field[]): Schema {
  return {
    type: 'object',
    properties: Object.fromEntries(fields.map((field) => [field.name, optional(field)])),
    required: fields.map(({ name }) => name),
    additionalProperties: false,
  }
}

function schemaOf(field: Omit<Fitted, 'name'>): Schema {
  const { type, facts } = field
  // The formats of RFC 3339 have no other years.
  const format = (name: string): Schema =>
    !facts?.count || [facts.min!, facts.max!].every((text) => FOUR_DIGIT_YEAR.test(text))
      ? { format: name }
      : {}
  switch (type.kind) {
    case 'integer': {
      const fitting = facts && narrowed(field)
      const [minimum, maximum] = integerRange(fitting?.kind === 'integer' ? fitting : type)
      return { type: 'integer', minimum, maximum }
    }
    case 'float':
      // The pattern applies to strings only.
      return facts?.isFinite
        ? { type: 'number' }
        : { type: ['number', 'string'], pattern: '^(NaN|-?Infinity)$' }
    case 'decimal': {
      const { precision, scale } = narrowed(field) as typeof type
      const limit = 10n ** BigInt(precision - scale)
      // Not exclusive, since most validators round a long number first.
      return { type: 'number', minimum: -limit, maximum: limit }
    }
    case 'text':
      return { type: 'string', ...(typeof facts?.longest === 'number' && { maxLength: facts.longest }) }
    case 'date':
      return { type: 'string', ...format('date') }
    case 'timestamp':
      return {
        type: 'string',
        ...(type.zone ? format('date-time') : { description: 'A date and time, with no offset.' }),
      }
    case 'time':
      return { type: 'string', description: 'A time of day, with no offset.' }
    case 'binary':
      return { type: 'string', description: 'Bytes, with \\xHH for those that are not printable.' }
    case 'list':
      return { type: 'array', items: optional({ type: type.item }) }
    case 'map':
      return { type: 'object', additionalProperties: optional({ type: type.value }) }
    case 'struct':
      return objectOf(type.fields)
    default:
      return { type: type.kind }
  }
}

function optional(field: Omit<Fitted, 'name'>): Schema {
  const schema = schemaOf(field)
  return field.facts?.isFilled || schema.type === 'null'
    ? schema
    : { ...schema, type: [schema.type, 'null'].flat() }
}

export const jsonSchema: Speller = (fields, title) =>
  jsonText({ $schema: 'https://json-schema.org/draft/2020-12/schema', title, ...objectOf(fields) })

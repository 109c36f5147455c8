import { childrenOf, type Field } from '../../../contract/data-type.ts'
import { sparkName } from '../../cluster/session/quoting.ts'
import { caveats } from '../../formats/orc/write-schema.ts'
import { type Fitted, narrowed } from '../narrow.ts'
import { boundedText, createTable, namesFor, type Naming, notNull, type Speller } from './dialect.ts'

// ORC's types are Hive's, so the two differ only in their rules for names.

const MAX_VARCHAR = 65_535
const INTEGERS = { 8: 'tinyint', 16: 'smallint', 32: 'int', 64: 'bigint' }
const INSTANT = 'timestamp with local time zone'

const naming = (rule: string, illegal: RegExp): Naming => ({
  rule,
  legal: (name, suffix) => (name.toLowerCase().replace(illegal, '_').trim() || '_') + suffix,
})
const COLUMN = naming(
  'Hive folds case, and allows no dot, colon, comma, control character or ${…} in a name',
  /[.:,;\p{Cc}]|\$(?=\{)/gu,
)
const WORD = naming('Hive allows only letters, digits and underscores there', /[^\p{L}\d_]/gu)

/** `membersOf` gives the names of a struct's fields, as they are to be written. */
function typeOf(
  field: Fitted,
  path: string[],
  membersOf: (fields: Field[], path: string[]) => string[],
): string {
  const type = narrowed(field)
  const inner = childrenOf(type).map((child) => typeOf(child, [...path, child.name], membersOf))
  switch (type.kind) {
    case 'integer':
      return INTEGERS[type.bits]
    case 'float':
      return type.bits === 32 ? 'float' : 'double'
    case 'decimal':
      return `decimal(${type.precision},${type.scale})`
    case 'time':
      return 'bigint'
    case 'timestamp':
      return type.zone ? INSTANT : 'timestamp'
    case 'text':
    case 'null':
      return boundedText(field, MAX_VARCHAR) ?? 'string'
    case 'list':
      return `array<${inner}>`
    case 'map':
      return `map<${inner}>`
    case 'struct':
      return `struct<${membersOf(type.fields, path).map((name, place) => `${name}:${inner[place]}`)}>`
    default:
      return type.kind
  }
}

export const orc: Speller = (fields, _, remarks) => {
  remarks.caveats.push(...caveats(fields.map((field) => ({ ...field, type: narrowed(field) }))))
  const membersOf = (members: Field[]): string[] =>
    members.map(({ name }) => (/^\w+$/.test(name) ? name : sparkName(name)))
  return typeOf({ name: '', type: { kind: 'struct', fields } }, [], membersOf)
}

export const hive: Speller = (fields, name, remarks) => {
  const names = namesFor(fields, COLUMN, remarks)
  const membersOf = (members: Field[], path: string[]): string[] =>
    namesFor(members, WORD, remarks, path).map(sparkName)
  const types = fields.map((field) => typeOf(field, [field.name], membersOf))
  remarks.caveats.push(...caveats(fields.map((field) => ({ ...field, type: narrowed(field) }))))
  if (fields.some(notNull) || types.some((type) => type.includes(INSTANT)))
    remarks.aboutTable(`NOT NULL and ${INSTANT} need Hive 3.`)
  if (types.some((type) => type.startsWith('varchar')))
    remarks.aboutTable('Hive cuts text that is too long for a varchar, without an error.')
  return createTable(
    sparkName(name.toLowerCase().replace(/\W/gu, '_')),
    fields.map((field, place) => `${sparkName(names[place])} ${types[place]}${notNull(field)}`),
    '\nSTORED AS ORC',
  )
}

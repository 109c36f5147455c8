import { allFields, type Caveat, childrenOf, type DataType, type Field } from '../../contract/data-type.ts'
import { FORMULA_START, type Output } from '../../contract/recipe.ts'
import { elementNames } from './xml-names.ts'

type Rule = [applies: boolean, level: Caveat['level'], message: string]

/** A column's type, and every type within it. */
interface Types {
  own: DataType
  all: DataType[]
  has(kind: DataType['kind']): boolean
}

const hasItems = ({ kind }: DataType): boolean => kind === 'list' || kind === 'map'
const isLongNumber = (type: DataType): boolean =>
  (type.kind === 'integer' && type.bits === 64) || (type.kind === 'decimal' && type.precision > 15)

function inEveryFormat({ all, has }: Types): Rule[] {
  const zone = all
    .map((type) => type.kind === 'timestamp' && type.zone)
    .find((name) => name && name !== 'UTC')
  return [
    [has('binary'), 'changed', 'Bytes are written as text, with \\xNN for those that are not plain ASCII.'],
    [
      Boolean(zone),
      'changed',
      `Times are written in UTC. They stay the same instants, but the zone ${zone} is not kept.`,
    ],
  ]
}

/** Whether a number, a date, a time or a boolean might be spelled so. */
const looksLikeValue = (text: string): boolean => /^-?(\d[\d.e:+ -]*|nan|inf(inity)?|true|false)$/.test(text)

function inDelimited({ own }: Types, { forSpreadsheets, missingAs = '' }: Output): Rule[] {
  const isText = own.kind === 'text' || own.kind === 'binary'
  return [
    [
      isText && missingAs !== '',
      'changed',
      `Text that is itself ${missingAs} is written in quotes. Some readers, such as pandas, take it for missing even so.`,
    ],
    [
      !isText && looksLikeValue(missingAs),
      'lossy',
      `A value that is itself ${missingAs} cannot be told from a missing one.`,
    ],
    [childrenOf(own).length > 0, 'changed', 'Nested values are written as JSON text.'],
    [
      Boolean(forSpreadsheets) && isText,
      'lossy',
      'Text that starts like a formula gets an apostrophe in front.',
    ],
    [
      Boolean(forSpreadsheets) && isLongNumber(own),
      'changed',
      'Every digit is written, but a spreadsheet rounds numbers of over 15 digits when it opens the file.',
    ],
  ]
}

function inJson({ has }: Types): Rule[] {
  return [
    [
      has('float'),
      'changed',
      'JSON has no NaN or infinities, so any are written as the texts "NaN", "Infinity" and "-Infinity".',
    ],
    [
      has('date') || has('time') || has('timestamp'),
      'changed',
      'JSON has no dates or times, so they are written as ISO 8601 text.',
    ],
    [has('map'), 'changed', 'A map is written as an object, with its keys as text.'],
  ]
}

function inXml({ all, has }: Types): Rule[] {
  const renamed = all
    .flatMap((type) => (type.kind === 'struct' ? renamings(type.fields) : []))
    .map(([name, element]) => `${name} as <${element}>`)
  return [
    [renamed.length > 0, 'changed', `Fields get names that XML allows: ${renamed.join(', ')}.`],
    [
      all.some(hasItems),
      'lossy',
      'Each item of a list or map is an element, so an empty one cannot be told from a missing one. A missing item is marked xsi:nil.',
    ],
    [has('map'), 'changed', 'Each entry of a map is an element with a <key> and a <value>.'],
  ]
}

function renamings(fields: Field[]): [name: string, element: string][] {
  const elements = elementNames(fields.map(({ name }) => name))
  return fields.flatMap(({ name }, place): [string, string][] =>
    name === elements[place] ? [] : [[name, elements[place]]],
  )
}

function ofXmlTable(fields: Field[]): Caveat[] {
  const controls: Caveat = {
    level: 'changed',
    message:
      'XML 1.0 cannot hold U+FFFE, U+FFFF or control characters below the space, other than tab, line feed and carriage return. Any in the text are written as references such as &#1;, which Sluice reads back and strict parsers refuse.',
  }
  return [
    ...(allFields(fields).some(({ type }) => type.kind === 'text') ? [controls] : []),
    ...renamings(fields).map(([column, element]): Caveat => ({
      column,
      level: 'changed',
      message: `It is written as <${element}>, a name that XML allows.`,
    })),
  ]
}

/** What CSV, TSV, JSON, JSON Lines or XML does to the columns. */
export function textCaveats(fields: Field[], output: Output): Caveat[] {
  const { format } = output
  const inFormat = format === 'xml' ? inXml : format === 'json' || format === 'jsonl' ? inJson : inDelimited
  const ofColumns = fields.flatMap(({ name, type: own }) => {
    const all = allFields([{ name, type: own }]).map(({ type }) => type)
    const types: Types = { own, all, has: (kind) => all.some((type) => type.kind === kind) }
    const isNeutralised =
      inFormat === inDelimited && Boolean(output.forSpreadsheets) && FORMULA_START.test(name)
    const rules: Rule[] = [
      [isNeutralised, 'changed', 'Its name starts like a formula, so it gets an apostrophe in front.'],
      [
        format === 'xml' && own.kind === 'null',
        'lossy',
        'It holds only missing values, so no element is written for it.',
      ],
      ...inEveryFormat(types),
      ...inFormat(types, output),
    ]
    return rules.flatMap(([applies, level, message]) => (applies ? { column: name, level, message } : []))
  })
  return [...(format === 'xml' ? ofXmlTable(fields) : []), ...ofColumns]
}

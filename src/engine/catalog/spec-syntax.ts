import { SluiceError } from '../../contract/errors.ts'
import { LIMITS } from '../../contract/limits.ts'
import type { ReadAs } from '../../contract/recipe.ts'
import { tooManyColumns } from '../columns/limit.ts'
import { shortened } from '../text/words.ts'

/** One `Type[,attributes]:name` of a column spec, as Essentia's `aq-input` manual defines it. */
export interface SpecEntry {
  word: string
  /** Empty only for a column that is left out. */
  name: string
  /** Null for a column that is left out. */
  readAs: ReadAs | null
}

const TYPES: Record<string, ReadAs> = {
  S: 'text',
  IP: 'text',
  F: 'float',
  I: 'integer',
  IS: 'integer',
  L: 'integer',
  LS: 'integer',
}
const TYPE = Object.keys(TYPES).join('|')
const ENTRY = new RegExp(`^(?:(X)(?:${TYPE})?|(${TYPE}))((?:,[^,:]+)*)(?::(.*))?$`, 'is')
const EXAMPLE = 'Write each column as a type and a name, such as S:eventDate I:userID F:price.'

const UNMET_ATTRIBUTES = new Map([
  ['n', 'fields of fixed width'],
  ['esc', 'backslash escapes'],
  ['clf', 'the escapes of web logs'],
  ['hex', 'hexadecimal numbers'],
  ['trm', 'trimmed text'],
  ['lo', 'text in lower case'],
  ['up', 'text in upper case'],
])

export function refusal(word: string, fault: string, advice?: string): SluiceError {
  return new SluiceError('usage', `“${shortened(word, 80)}” in the column spec ${fault}.`, { advice })
}

/** Splits as a shell would. Quotes may also be around all of the spec. */
function wordsOf(spec: string): string[] {
  const text = spec
    .replace(/\\[ \t]*(\r?\n|\r|$)|\\(?=\s)/g, ' ')
    .replace(/[“”]/g, '"')
    .replace(/[‘’]/g, "'")
  return (text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).flatMap((quoted) => {
    const word = quoted.replace(/"([^"]*)"|'([^']*)'/g, '$1$2').trim()
    const isList = word !== quoted && /^-d\s|\s(x(\s|$)|[a-z]{1,3}(,[^\s:]+)*:)/i.test(word)
    return isList ? wordsOf(word) : word.replace(/,$/, '') || []
  })
}

function refuseAttribute(word: string, attribute: string, readAs: ReadAs | null): void {
  const key = attribute.split('=')[0].toLowerCase()
  const wish = UNMET_ATTRIBUTES.get(key)
  if (!wish) throw refusal(word, `has the unknown attribute ${attribute}`)
  // Numbers are always read without the space around them, and only a width matters to a column that is left out.
  const isMet = readAs ? key === 'trm' && readAs !== 'text' : key !== 'n'
  if (!isMet) throw refusal(word, `asks for ${wish}, which Sluice does not offer`, `Take out ,${attribute}.`)
}

function parseEntry(word: string): SpecEntry {
  const match = ENTRY.exec(word)
  if (!match)
    throw refusal(word, 'does not start with one of the types S, F, I, IS, L, LS, IP and X', EXAMPLE)
  const [, isLeftOut, type, attributes, name = ''] = match
  const readAs = isLeftOut ? null : TYPES[type.toUpperCase()]
  for (const attribute of attributes.split(',').slice(1)) refuseAttribute(word, attribute, readAs)
  if (readAs && !name) throw refusal(word, 'has no name', EXAMPLE)
  return { word, name, readAs }
}

export function parseColumnSpec(spec: string): SpecEntry[] {
  const words = wordsOf(spec).filter((word, index) => index > 0 || word !== '-d')
  if (words.length === 0) throw new SluiceError('usage', 'The column spec is empty.', { advice: EXAMPLE })
  if (words.length > LIMITS.columns) throw tooManyColumns()
  return words.map(parseEntry)
}

import { sparkText } from '../../session/quoting.ts'
import { javaPattern, javaReplacing, spelled } from './pattern.ts'
import { type Row, textsOf } from './row.ts'
import { filled, mapped, using, type Value } from './value.ts'

// DuckDB changes the case of each character by itself, to one character. Spark would make SS of ß, and look at what
// stands around Σ.
const lower = (text: string): string => `lower(replace(replace(${text}, 'İ', 'i'), 'Σ', 'σ'))`
const [SMALL, CAPITAL] = ['ßᾀᾁᾂᾃᾄᾅᾆᾇᾐᾑᾒᾓᾔᾕᾖᾗᾠᾡᾢᾣᾤᾥᾦᾧᾳῃῳ', 'ẞᾈᾉᾊᾋᾌᾍᾎᾏᾘᾙᾚᾛᾜᾝᾞᾟᾨᾩᾪᾫᾬᾭᾮᾯᾼῌῼ']

function upper([{ sql }]: Value[]): string {
  const unlessLonger = (text: string, otherwise: string): string =>
    `if(length(upper(${text})) = length(${text}), upper(${text}), ${otherwise})`
  const one = (character: string): string =>
    unlessLonger(character, `translate(${character}, '${SMALL}', '${CAPITAL}')`)
  return using(sql, (text) =>
    unlessLonger(text, `array_join(${mapped(`regexp_extract_all(${text}, '(?s).', 0)`, one)}, '')`),
  )
}

/** A backslash is no escape in DuckDB's `LIKE`. */
const like = (text: string, pattern: string): string =>
  `(${text} LIKE replace(${pattern}, '\\\\', '\\\\\\\\'))`
const SPACES = String.raw`\\p{Zs}+`

function matches(before: string, after: string): Row[2] {
  return ([{ sql }, ...rest]) => {
    const [pattern, options] = textsOf(rest) ?? []
    if (pattern === undefined) return undefined
    return `(${sql} RLIKE ${sparkText(before + javaPattern(pattern, options).java + after)})`
  }
}

function extracted([{ sql }, pattern, group, ...options]: Value[]): string | undefined {
  const texts = textsOf([pattern, ...options])
  const number = group ? group.constant : 0n
  if (!texts || typeof number !== 'bigint') return undefined
  const { java, groups } = javaPattern(texts[0], texts[1])
  return number >= 0 && number <= groups ? `regexp_extract(${sql}, ${sparkText(java)}, ${number})` : undefined
}

function replaced([{ sql }, ...rest]: Value[]): string | undefined {
  const texts = textsOf(rest)
  return (
    texts &&
    `regexp_replace(${sql}, ${javaReplacing(texts[0], texts[1], texts[2]).map(sparkText).join(', ')})`
  )
}

/** Where a place before the first character, or a length below 0, would be read in another way. */
const isAtLeast = (least: bigint, value?: Value): boolean =>
  !value || (typeof value.constant === 'bigint' && value.constant >= least)
const INT = (sql: string): string => `int(if(${sql} > 1e9, 1000000000, ${sql}))`

/** Spark counts a place of 0 as 1, and goes no way back for a length below 0. */
function substring([text, start, length]: Value[]): string {
  const values = [text.sql, start.sql, length?.sql ?? '1000000000L']
  if (isAtLeast(1n, start) && isAtLeast(0n, length))
    return filled(`substr($0, ${INT('$1')}, ${INT('$2')})`, values)
  return using(text.sql, (whole) => {
    const from = filled('if($1 < 0, length($0) + $1 + 1, $1)', [whole, start.sql])
    const first = 'if(least($1, $1 + $2) < 1, 1, if($2 < 0, $1 + $2, $1))'
    return filled(`substr($0, ${INT(first)}, ${INT(`(if($2 < 0, $1, $1 + $2) - ${first})`)})`, [
      whole,
      from,
      values[2],
    ])
  })
}

const padded = (name: string): Row => [
  name,
  'text int text',
  ([text, length, pad]) => (pad.constant ? `${name}(${text.sql}, ${length.sql}, ${pad.sql})` : undefined),
]

export const TEXTS: Row[] = [
  ['||', 'text text', 'concat($0, $1)'],
  ['concat', 'text( text)*', "concat_ws('', $*)"],
  ['concat_ws', 'text( text)+', 'concat_ws($*)'],
  ['length len char_length character_length', 'text', 'length($0)'],
  ['strlen octet_length', 'text|blob', 'octet_length($0)'],
  ['lower lcase', 'text', lower('$0')],
  ['upper ucase', 'text', upper],
  ['contains', 'text text', 'contains($0, $1)'],
  ['starts_with prefix ^@', 'text text', 'startswith($0, $1)'],
  ['ends_with suffix', 'text text', 'endswith($0, $1)'],
  ['instr strpos position', 'text text', 'instr($0, $1)'],
  ['replace', 'text text text', 'replace($0, $1, $2)'],
  ['left', 'text int', `left($0, ${INT('if($1 < 0, length($0) + $1, $1)')})`],
  ['right', 'text int', `right($0, ${INT('if($1 < 0, length($0) + $1, $1)')})`],
  ['substr substring', 'text int( int)?', substring],
  ['repeat', 'text int', 'repeat($0, int($1))'],
  padded('lpad'),
  padded('rpad'),
  ['trim', 'text', String.raw`regexp_replace($0, '\\A${SPACES}|${SPACES}\\z', '')`],
  ['ltrim', 'text', String.raw`regexp_replace($0, '\\A${SPACES}', '')`],
  ['rtrim', 'text', String.raw`regexp_replace($0, '${SPACES}\\z', '')`],
  ['trim', 'text text', 'trim(BOTH $1 FROM $0)'],
  ['ltrim', 'text text', 'trim(LEADING $1 FROM $0)'],
  ['rtrim', 'text text', 'trim(TRAILING $1 FROM $0)'],
  [
    'chr',
    'int',
    ([{ constant }]) =>
      typeof constant === 'bigint' ? sparkText(String.fromCodePoint(Number(constant))) : undefined,
  ],
  ['md5', 'text|blob', 'md5($0)'],
  ['sha256', 'text|blob', 'sha2($0, 256)'],
  ['~~', 'text text', like('$0', '$1')],
  ['!~~', 'text text', `(NOT ${like('$0', '$1')})`],
  ['~~*', 'text text', like(lower('$0'), lower('$1'))],
  ['!~~*', 'text text', `(NOT ${like(lower('$0'), lower('$1'))})`],
  [
    'string_split str_split split string_to_array',
    'text text',
    ([{ sql }, { constant }]) =>
      constant ? `split(${sql}, ${sparkText(spelled(String(constant)))}, -1)` : undefined,
  ],
  ['regexp_matches', 'text text( text)?', matches('', '')],
  ['regexp_full_match', 'text text( text)?', matches(String.raw`\A`, String.raw`\z`)],
  ['regexp_extract', 'text text( int( text)?)?', extracted],
  ['regexp_replace', 'text text text( text)?', replaced],
]

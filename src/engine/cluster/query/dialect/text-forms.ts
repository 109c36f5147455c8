import { DOUBLE, type DuckDBType, DuckDBTypeId as Id } from '@duckdb/node-api'
import { sparkText } from '../../session/quoting.ts'
import { entriesOf, familyOf, fieldsOf, microsOf } from './types.ts'
import { filled, mapped, newName, refusal, using, type Value } from './value.ts'

// Values as DuckDB spells them. The grid, searches and changes of type all go by that text.

interface FloatStyle {
  /** The powers of ten from and below which a number is written out. */
  plain: [number, number]
  exponent: string
  nan: string
  infinity: string
}

const IN_TEXT: FloatStyle = { plain: [-4, 16], exponent: '%+03d', nan: 'nan', infinity: 'inf' }
const IN_JSON: FloatStyle = { plain: [-6, 21], exponent: '%d', nan: 'NaN', infinity: 'Infinity' }
export const LAST_DAY = 2 ** 31 - 1
export const LAST_COUNT = `${2n ** 63n - 1n}L`

/** As `d.ddde+xx`. Java 17 would round a large whole number twice. */
function scientific(size: string, places: string): string {
  const whole = `bigint(${size})`
  const unit = `bigint(pow(10, length(string(${whole})) - 1 - ${places}))`
  const digits = filled('string(($0 div $1 + $0 % $1 * 2 div $1) * $1)', [whole, unit])
  return `if(${size} >= 1e16 AND ${size} < 9.2e18,
    ${filled("concat(left($0, 1), '.', substr($0, 2), 'e', length($0) - 1)", [digits])},
    format_string(concat('%.', ${places}, 'e'), double(${size})))`
}

/** Gives `spell` the fewest places, from `first` to `last`, whose text `fits`. */
function fewest(
  first: string,
  last: number,
  fits: (places: string) => string,
  spell: (places: string) => string,
): string {
  const places = newName()
  return `${mapped(`slice(filter(sequence(${first}, ${last}), ${places} -> ${fits(places)}), 1, 1)`, spell)}[0]`
}

/** With the fewest digits that give the number back. Java's own text can have more. */
function shortestDouble(size: string): string {
  const text = (places: string): string => scientific(size, places)
  return fewest(`if(${size} < 2.3e-308, 0, 14)`, 16, (places) => `double(${text(places)}) = ${size}`, text)
}

/** DuckDB spells it as a double where its text is halfway between two floats, or it is halfway between two texts. */
function shortestFloat(size: string): string {
  const read = (places: string, template: string): string => filled(template, [scientific(size, places)])
  const [above, below] = ['+', '-'].map((side) => `float(double($0) * (1 ${side} 1e-15))`)
  const isUnsure = (places: string): string =>
    `${read(places, `${above} != ${below}`)} OR ${read(`(${places} + 1)`, `contains($0, '5e') AND double($0) = ${size}`)}`
  return fewest(
    `if(${size} < 1.2e-38, 0, 5)`,
    8,
    (places) => read(places, `${above} >= ${size} AND ${below} <= ${size}`),
    (places) => `if(${isUnsure(places)}, ${shortestDouble(size)}, ${scientific(size, places)})`,
  )
}

function laidOut(text: string, { plain: [from, below], exponent }: FloatStyle): string {
  const digits = `trim(TRAILING '0' FROM replace(substring_index(${text}, 'e', 1), '.', ''))`
  const power = `CAST(substring_index(${text}, 'e', -1) AS INT)`
  return filled(
    `CASE WHEN $1 < ${from} OR $1 >= ${below}
      THEN concat(left($0, 1), if(length($0) > 1, '.', ''), substr($0, 2), format_string('e${exponent}', $1))
      WHEN $1 < 0 THEN concat('0.', repeat('0', -1 - $1), $0)
      ELSE concat(rpad($0, $1 + 1, '0'), '.', if(length($0) > $1 + 1, substr($0, $1 + 2), '0')) END`,
    [digits, power],
  )
}

function floatText({ sql, type }: Value, style: FloatStyle): string {
  // Java's text will do for most numbers, and is many times quicker.
  const isUsual = `($0 = 0 OR abs($0) BETWEEN 1e-3 AND 9e6) AND length(string($0)) < ${type.typeId === Id.FLOAT ? 8 : 17}`
  const shortest = type.typeId === Id.FLOAT ? shortestFloat : shortestDouble
  return using(sql, (number) =>
    filled(
      `CASE WHEN isnan($0) THEN '${style.nan}' WHEN ${isUsual} THEN string($0) WHEN isnotnull($0)
        THEN concat(if($0 < 0, '-', ''), if(abs($0) = double('inf'), '${style.infinity}', $1)) END`,
      [
        number,
        mapped(`array(abs(${number}))`, (size) => using(shortest(size), (text) => laidOut(text, style))) +
          '[0]',
      ],
    ),
  )
}

const endless = (count: string, last: number | string, text: string): string =>
  `CASE ${count} WHEN ${last} THEN 'infinity' WHEN -${last} THEN '-infinity' ELSE ${text} END`

const dayText = (date: string): string =>
  filled(
    `concat(format_string('%04d', if(year($0) > 0, year($0), 1 - year($0))), '-', lpad(string(month($0)), 2, '0'), '-',
      lpad(string(day($0)), 2, '0'), if(year($0) > 0, '', ' (BC)'))`,
    [date],
  )

/** Of a count of units since midnight, where a second has `places` digits. */
function clockText(count: string, places: number): string {
  const second = `${10 ** places}L`
  const parts = [`3600 * ${second}`, `60 * ${second}`, second].map(
    (unit) => `lpad(string($0 div (${unit}) % 60), 2, '0')`,
  )
  const fraction = `trim(TRAILING '0' FROM lpad(string($0 % ${second}), ${places}, '0'))`
  return filled(`concat(${parts.join(", ':', ")}, if($0 % ${second} = 0, '', '.'), ${fraction})`, [count])
}

/** Rounds down, where `div` rounds towards 0. */
export const floorDivided = (count: string, unit: number): string =>
  filled(`($0 div ${unit}L - if($0 % ${unit}L < 0, 1, 0))`, [count])

export const dateAt = (count: string, places: number): string =>
  `date_from_unix_date(int(${floorDivided(count, 86_400 * 10 ** places)}))`

function momentText(counted: string, places: number, { typeId }: DuckDBType): string {
  const zone = typeId === Id.TIMESTAMP_TZ || typeId === Id.TIMESTAMP_TZ_NS ? '+00' : ''
  return using(counted, (count) => {
    const clock = clockText(`pmod(${count}, ${86_400 * 10 ** places}L)`, places)
    return endless(count, LAST_COUNT, `concat(${dayText(dateAt(count, places))}, ' ', ${clock}, '${zone}')`)
  })
}

export function textOf(value: Value): string {
  const { sql, type } = value
  switch (familyOf(type)) {
    case 'text':
    case 'json':
      return sql
    case 'null':
    case 'bool':
    case 'int':
      return `string(${sql})`
    case 'decimal':
      return type.typeId === Id.DECIMAL && type.width === type.scale
        ? `replace(string(${sql}), '0.', '.')`
        : `string(${sql})`
    case 'float':
      return floatText(value, IN_TEXT)
    case 'date':
      return using(sql, (date) => endless(`unix_date(${date})`, LAST_DAY, dayText(date)))
    case 'stamp':
      return momentText(microsOf(sql), 6, type)
    case 'nanos':
      return momentText(sql, 9, type)
    case 'time':
      return clockText(sql, 6)
    case 'blob': {
      const spelled = (byte: string): string =>
        `if(${byte} BETWEEN '20' AND '7E' AND ${byte} NOT IN ('22', '27', '5C'), string(unhex(${byte})), concat('\\\\x', ${byte}))`
      return `array_join(${mapped(`regexp_extract_all(hex(${sql}), '..', 0)`, spelled)}, '')`
    }
    default:
      throw refusal(`the text of ${type}`, 'Use to_json.')
  }
}

const quoted = (text: string): string => filled('substr($0, 2, length($0) - 2)', [`to_json(array(${text}))`])
const joined = (open: string, items: string, close: string): string =>
  `concat('${open}', array_join(${items}, ','), '${close}')`
const orNull = (value: Value): string => `coalesce(${jsonOf(value)}, 'null')`
/** DuckDB writes a narrower decimal as a float. */
const WIDEST_FLOAT_DECIMAL = 15

export function jsonOf({ sql, type }: Value): string {
  switch (type.typeId) {
    case Id.LIST:
      return joined(
        '[',
        mapped(sql, (item) => orNull({ sql: item, type: type.valueType })),
        ']',
      )
    case Id.MAP: {
      const pair = (entry: string): string =>
        `concat(${quoted(textOf({ sql: `${entry}.key`, type: type.keyType }))}, ':', ${orNull({ sql: `${entry}.value`, type: type.valueType })})`
      return joined('{', mapped(entriesOf(sql, type).sql, pair), '}')
    }
    case Id.STRUCT:
      return using(sql, (struct) => {
        const pairs = fieldsOf(struct, type).map(
          (field, index) => `concat(${quoted(sparkText(type.entryNames[index]))}, ':', ${orNull(field)})`,
        )
        return `if(isnull(${struct}), NULL, ${joined('{', `array(${pairs.join(', ')})`, '}')})`
      })
    default: {
      const family = familyOf(type)
      if (family === 'float' || (type.typeId === Id.DECIMAL && type.width <= WIDEST_FLOAT_DECIMAL))
        return floatText({ sql: `double(${sql})`, type: DOUBLE }, IN_JSON)
      if (['null', 'bool', 'int', 'decimal', 'json'].includes(family)) return `string(${sql})`
      return using(textOf({ sql, type }), (text) => `if(isnull(${text}), NULL, ${quoted(text)})`)
    }
  }
}

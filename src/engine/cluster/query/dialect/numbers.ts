import { DuckDBTypeId as Id } from '@duckdb/node-api'
import { ANY, type Row } from './row.ts'
import { sparkType } from './types.ts'
import { failure, filled, type Value } from './value.ts'

const EXACT = '(int|decimal)'
const NUMBER = '(int|decimal|float)'
const [INFINITY, NAN] = ["double('inf')", "double('nan')"]
const [WORD, HALF_WORD] = [2n ** 64n, 2n ** 32n]

/** Spark's bit operators take no integer wider than its signed 64 bits. */
const signed = (sql: string): string => filled(`bigint(if($0 < ${WORD / 2n}, $0, $0 - ${WORD}))`, [sql])
const unsigned = (sql: string): string => `pmod(CAST(${sql} AS DECIMAL(20,0)), ${WORD})`

function bitwise(operator: string): Row[2] {
  return ([one, other], { typeId }) => {
    if (typeId === Id.HUGEINT) return undefined
    if (typeId !== Id.UBIGINT) return `(${one.sql} ${operator} ${other.sql})`
    return unsigned(`(${signed(one.sql)} ${operator} ${signed(other.sql)})`)
  }
}

/** DuckDB's hash of 64 bits, so that a sample picks the same rows. A product that overflows is an error in Spark. */
function mixed({ sql }: Value): string {
  const factor = 0xd6e8feb86659fd93n
  const folded = (word: string): string => filled('($0 ^ shiftrightunsigned($0, 32))', [word])
  const low = `($0 & ${HALF_WORD - 1n}) * ${factor}BD`
  const high = `shiftrightunsigned($0, 32) * ${factor % HALF_WORD}BD % ${HALF_WORD} * ${HALF_WORD}BD`
  const times = (word: string): string => signed(filled(`((${low} + ${high}) % ${WORD})`, [word]))
  return unsigned(folded(times(folded(times(folded(signed(sql)))))))
}

const logarithm = (name: string): string =>
  `CASE WHEN $0 = 0 THEN -${INFINITY} WHEN $0 < 0 THEN ${NAN} ELSE ${name}($0) END`
/** Of a float, as a float. Spark's `floor` gives an integer, and its `round` goes by a number's text. */
const DOWN = 'if(rint($0) > $0, rint($0) - 1, rint($0))'
const UP = `(-${DOWN.replaceAll('$0', '(-$0)')})`
const NEAREST = 'if(abs($0 - rint($0)) = 0.5, $0 + signum($0) / 2, rint($0))'

function roundedFloat([{ sql }, { constant }]: Value[]): string | undefined {
  if (typeof constant !== 'bigint' || constant > 22n || constant < -22n) return undefined
  const [scale, unscale, unit] = constant < 0n ? ['/', '*', -constant] : ['*', '/', constant]
  const rounded = `(${filled(NEAREST, [`(${sql} ${scale} 1e${unit})`])} ${unscale} 1e${unit})`
  return filled(
    `if(abs($1) < ${INFINITY}, $1, ${constant < 0n ? `if(abs($0) < ${INFINITY}, 0, $0)` : '$0'})`,
    [sql, rounded],
  )
}

export const NUMBERS: Row[] = [
  ['+', `${NUMBER} ${NUMBER}`, '($0 + $1)'],
  ['-', `${NUMBER} ${NUMBER}`, '($0 - $1)'],
  ['*', `${NUMBER} ${NUMBER}`, '($0 * $1)'],
  ['+', NUMBER, '$0'],
  ['-', NUMBER, '(- $0)'],
  // The power has the sign of the zero.
  ['/', 'float float', 'if($1 = 0, $0 * pow($1, -1), $0 / $1)'],
  ['//', 'float float', '($0 / $1)'],
  [
    '//',
    'int int',
    ([one, other]) => filled(isWide(one) ? '(($0 - $0 % $1) / $1)' : '($0 div $1)', [one.sql, other.sql]),
  ],
  ['% mod', `${EXACT} ${EXACT}`, '($0 % $1)'],
  ['% mod', 'float float', `if($1 = 0, $0 * ${NAN}, $0 % $1)`],
  [
    'pow power ** ^',
    'float float',
    `if(abs($0) = 1 AND (abs($1) = ${INFINITY} OR $0 = 1 AND isnan($1)), 1, pow($0, $1))`,
  ],
  ['abs @', NUMBER, 'abs($0)'],
  ['sign', NUMBER, 'if(isnan(double($0)), 0, signum($0))'],
  ['floor', 'float', DOWN],
  ['ceil ceiling', 'float', UP],
  ['trunc', 'float', `if($0 < 0, ${UP}, ${DOWN})`],
  ['round', 'float', NEAREST],
  ['round', 'float int', roundedFloat],
  ['floor', 'decimal', 'floor($0)'],
  ['ceil ceiling', 'decimal', 'ceil($0)'],
  ['trunc', EXACT, '($0 - $0 % 1)'],
  ['round', EXACT, 'round($0)'],
  [
    'round',
    `${EXACT} int`,
    ([{ sql }, { constant }]) => (typeof constant === 'bigint' ? `round(${sql}, ${constant})` : undefined),
  ],
  ['sqrt', 'float', 'sqrt($0)'],
  ['exp', 'float', 'exp($0)'],
  ['ln', 'float', logarithm('ln')],
  ['log log10', 'float', logarithm('log10')],
  ['log2', 'float', logarithm('log2')],
  ...['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'radians', 'degrees'].map((name): Row => [
    name,
    'float',
    `${name}($0)`,
  ]),
  ['pi', '', 'pi()'],
  ['isnan', 'float', `($0 = ${NAN})`],
  ['isinf', 'float', `(abs($0) = ${INFINITY})`],
  ['isfinite', 'float', `(abs($0) < ${INFINITY})`],
  ['&', 'int int', bitwise('&')],
  ['|', 'int int', bitwise('|')],
  ['xor', 'int int', bitwise('^')],
  ['bin', 'int', ([value]) => (isWide(value) ? undefined : `bin(${value.sql})`)],
  // Any hash will do for the others, which only tell values apart. Were it never missing, Spark might not work it out.
  [
    'hash',
    ANY,
    (values) =>
      values.length === 1 && values[0].type.typeId === Id.UBIGINT
        ? mixed(values[0])
        : `nullif(shiftrightunsigned(xxhash64(${values.map(({ sql, type }) => (sparkType(type).includes('MAP<') ? `string(${sql})` : sql)).join(', ')}), 1), -1)`,
  ],
  ['error', 'text', failure('{}', '$0')],
]

function isWide({ type }: Value): boolean {
  return type.typeId === Id.HUGEINT || type.typeId === Id.UBIGINT
}

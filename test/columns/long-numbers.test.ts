import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { DECIMAL_WORDS, readDecimal } from '../../src/engine/columns/decimals.ts'
import { judgeLong, UNSURE } from '../../src/engine/columns/long-floats.ts'
import { COMMA, DOT, parseNumber } from '../../src/engine/columns/numbers.ts'
import { BEYOND_FLOAT, BEYOND_INT64, FRACTIONAL, parsed, VALUE } from '../../src/engine/columns/traits.ts'

const sampled = (arbitrary, numRuns) => fc.sample(fc.noBias(arbitrary), { seed: 1, numRuns })

/** A number's digits with no zero at the end, and their power of ten. */
function exactly(text) {
  const [, whole, fraction = '', exponent = '0'] = /^(-?\d+)(?:\.(\d*))?(?:e(.+))?$/.exec(text)
  let [digits, power] = [BigInt(whole + fraction), Number(exponent) - fraction.length]
  for (; digits !== 0n && digits % 10n === 0n; power++) digits /= 10n
  return { digits, power: digits === 0n ? 0 : power }
}

const floats = fc.oneof(
  fc.double({ min: 1e-6, max: 1e9, noNaN: true }),
  fc.double({ min: -1e20, max: -1e-300, noNaN: true }),
  fc.double({ min: 1e15, max: 1e300, noNaN: true }),
  fc.tuple(fc.maxSafeInteger(), fc.nat(9)).map(([whole, zeros]) => whole * 10 ** zeros),
  fc.integer({ min: -1000, max: 1000 }).map((power) => 2 ** power),
  fc.nat(1e6).map((whole) => whole / 8),
)

test('a long number is a float exactly when JavaScript would print it so', async () => {
  const texts = (await sampled(fc.tuple(floats, fc.integer({ min: 1, max: 30 }), fc.nat(29)), 60_000)).map(
    ([value, digits, way]) => {
      if (way < 10) return value.toPrecision(14 + (digits % 5)).replace(/\d(?=e|$)/, way)
      return way < 15 ? String(value) : way < 22 ? value.toPrecision(digits) : value.toExponential(digits)
    },
  )
  const isWrong = (text) => {
    const traits = parseNumber(Buffer.from(text), 0, text.length, DOT)
    const [spelled, printed] = [exactly(text), exactly(String(Number(text)))]
    const whole = spelled.power < 0 ? 0n : spelled.digits * 10n ** BigInt(spelled.power)
    const isKept = /^-?\d+$/.test(text)
      ? Number.isSafeInteger(Number(text))
      : spelled.digits === printed.digits && spelled.power === printed.power
    return (
      !Object.is(parsed[VALUE], Number(text) + 0) ||
      Boolean(traits & BEYOND_FLOAT) === isKept ||
      Boolean(traits & BEYOND_INT64) !== (whole !== BigInt.asIntN(64, whole)) ||
      Boolean(traits & FRACTIONAL) !== spelled.power < 0
    )
  }
  expect(texts.filter(isWrong)).toEqual([])
})

test.each([
  ['9.116815739339160325', 22, FRACTIONAL | BEYOND_FLOAT],
  ['81.433440048829027', 15, FRACTIONAL | BEYOND_FLOAT],
  ['8.607222461637881', 24, FRACTIONAL],
  ['5.000000000000000000', 19, FRACTIONAL],
  ['1.234560000000000000', 13, 0],
  ['1.2345678901234567890123456', 25, FRACTIONAL | BEYOND_FLOAT],
  ['1.989', -27, BEYOND_INT64],
  ['0.000', 30, 0],
  ['1234567890123456789', 0, UNSURE],
  ['1.5', 300, UNSURE],
])('%s at a scale of %i is judged with no string, or left to one', (digits, scale, traits) => {
  expect(judgeLong(Buffer.from(digits), 0, digits.length, scale)).toBe(traits)
})

function decimalOf(text, mark, scale) {
  readDecimal(Buffer.from(`9${text}9`), 1, text.length + 1, mark, scale)
  const bytes = Buffer.from(DECIMAL_WORDS.buffer)
  return (bytes.readBigInt64LE(8) << 64n) | bytes.readBigUInt64LE(0)
}

test('a decimal keeps every digit, at any scale that holds it', async () => {
  const parts = fc.tuple(
    fc.bigInt(1n - 10n ** 38n, 10n ** 38n - 1n),
    fc.nat(37),
    fc.nat(38),
    fc.nat(9),
    fc.nat(38),
  )
  for (const [long, cut, scale, exponent, spare] of await sampled(parts, 5000)) {
    const digits = long / 10n ** BigInt(cut)
    const padded = String(digits < 0n ? -digits : digits).padStart(scale + exponent + 1, '0')
    const point = padded.length - scale - exponent
    const text = `${digits < 0n ? '-' : ''}${padded.slice(0, point)}.${padded.slice(point)}${exponent ? `E+${exponent}` : ''}`
    const zeros = Math.min(spare, cut)
    expect(decimalOf(text, DOT, scale + zeros), text).toBe(digits * 10n ** BigInt(zeros))
  }
})

test.each([
  ['1,234,567.5', DOT, 2, 123_456_750n],
  ['-1.234.567,5', COMMA, 1, -12_345_675n],
  ['+.5', DOT, 1, 5n],
  ['-0.00', DOT, 2, 0n],
  ['12e20', DOT, 0, 12n * 10n ** 20n],
  ['25e-3', DOT, 3, 25n],
])('the decimal %s', (text, mark, scale, digits) => {
  expect(decimalOf(text, mark, scale)).toBe(digits)
})

import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { DOT, parseNumber } from '../../src/engine/columns/numbers.ts'
import { parseTime } from '../../src/engine/columns/times.ts'
import { BEYOND_FLOAT, HAS_CLOCK, parsed, POINTED } from '../../src/engine/columns/traits.ts'
import { usualNumbers } from '../../src/engine/columns/usual-numbers.ts'
import { usualTimes } from '../../src/engine/columns/usual-times.ts'
import { UNUSUAL } from '../../src/engine/columns/usual.ts'
import { copyPadded } from '../../src/engine/text/search.ts'

/** Each text also with one character changed, and cut short. */
async function variants(texts) {
  const changes = fc.tuple(texts, fc.nat(30), fc.constantFrom(...'0123456789.,-+:/eETZ é'))
  return (await fc.sample(fc.noBias(changes), { seed: 5, numRuns: 30_000 })).flatMap(
    ([text, place, other]) => {
      const at = place % text.length
      return [text, text.slice(0, at) + other + text.slice(at + 1), text.slice(0, at + 1)]
    },
  )
}

const LEAD = '7.-7'
/** The last part of an outcome means something only for times and for long whole numbers. */
const outcome = (traits, value, wholeDigits, scale, finer) =>
  [traits, value, wholeDigits, scale, traits & (BEYOND_FLOAT | HAS_CLOCK) && !(traits & POINTED) ? finer : 0]
    .map(String)
    .join()

function quickly(way, bytes, start, end) {
  const [traits, numbers, finer] = [Int32Array, Float64Array, Int32Array].map((Kind) => new Kind(1))
  const readout = {
    ...{ text: copyPadded(bytes).view, starts: Int32Array.of(start), ends: Int32Array.of(end) },
    ...{
      quoted: new Uint8Array(1),
      refusedQuoting: -1,
      forbidden: 0,
      hasExponents: true,
      present: new Uint8Array(1),
    },
    ...{ traits, numbers, finer, allTraits: 0, wholeDigits: 0, scale: 0 },
  }
  const tookIt = way(readout, 0, 1)
  if (!tookIt && traits[0] === UNUSUAL && !readout.present[0]) return null
  const value = Object.is(numbers[0], -0) ? '-0' : numbers[0]
  return outcome(
    readout.allTraits === traits[0] && traits[0],
    value,
    readout.wholeDigits,
    readout.scale,
    finer[0],
  )
}

/** Gives the share of the texts that took the quick way. They lie between digits, as in a chunk. */
function shareAgreeing(texts, way, general) {
  const outcomes = texts.flatMap((text) => {
    const bytes = Buffer.from(`${LEAD}${text}7777`)
    const quick = quickly(way, bytes, LEAD.length, bytes.length - 4)
    parsed.fill(0)
    const traits = general(bytes, LEAD.length, bytes.length - 4)
    const [value, finer, wholeDigits, scale] = parsed
    return quick ? { text, quick, wanted: outcome(traits, value, wholeDigits, scale, finer) } : []
  })
  expect(outcomes.filter(({ quick, wanted }) => quick !== wanted)).toEqual([])
  return outcomes.length / texts.length
}

test('a number at the very start of a chunk is read, or left to the general way', () => {
  const read = (text) => quickly(usualNumbers, Buffer.from(text), 0, text.length)?.split(',')[1]
  expect(['1', '12', '1.5', '1234', '-1234'].map(read)).toEqual([
    undefined,
    undefined,
    undefined,
    '1234',
    '-1234',
  ])
})

test('the quick way for numbers gives what the general one does', async () => {
  const digits = (most) =>
    fc.string({ unit: fc.constantFrom(...'01234567890'), minLength: 1, maxLength: most, size: 'max' })
  const texts = fc.oneof(
    fc.tuple(fc.constantFrom('', '-'), digits(20)).map((parts) => parts.join('')),
    fc
      .tuple(fc.constantFrom('', '-'), digits(6), fc.constant('.'), digits(18))
      .map((parts) => parts.join('')),
    fc.tuple(fc.maxSafeInteger(), fc.nat(22)).map(([whole, scale]) => String(whole / 7 / 10 ** scale)),
    fc
      .tuple(fc.maxSafeInteger(), fc.nat(110), fc.nat(19), fc.boolean())
      .map(([whole, scale, digits, isPadded]) =>
        (whole / 7 / 10 ** scale).toExponential(digits).replace(/(?<=e.)\d$/, isPadded ? '0$&' : '$&'),
      ),
  )
  const all = [...(await variants(texts)), '-0', '-0.0', '0', '1.', '.5', '-', '0.000000000000000000001']
  expect(shareAgreeing(all, usualNumbers, (...range) => parseNumber(...range, DOT))).toBeGreaterThan(0.4)
})

test('the quick way for times gives what the general one does', async () => {
  const days = fc.date({ min: new Date('0000-01-01'), max: new Date('9999-12-31'), noInvalidDate: true })
  const texts = fc
    .tuple(
      days,
      fc.constantFrom('T', ' '),
      fc.constantFrom('', '0', '456', '456789', '4567891'),
      fc.constantFrom('', 'Z'),
    )
    .map(
      ([day, between, digits, zone]) => day.toISOString().replace('T', between).slice(0, -1) + digits + zone,
    )
  const all = [
    ...(await variants(texts)),
    '2023-02-29T00:00:00',
    '2024-02-29T00:00:00',
    '2024-01-01T24:00:00',
  ]
  expect(shareAgreeing(all, usualTimes, (...range) => parseTime(...range, true))).toBeGreaterThan(0.3)
})

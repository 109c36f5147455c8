import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { DOT, parseNumber } from '../../src/engine/columns/numbers.ts'
import { parseTime } from '../../src/engine/columns/times.ts'
import { parsed } from '../../src/engine/columns/traits.ts'
import { UNUSUAL, usualNumber, usualTime } from '../../src/engine/columns/usual.ts'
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

/** Gives the share of the texts that took the quick way. They lie between digits, as in a chunk. */
function shareAgreeing(texts, quick, general) {
  const outcome = (parse, text) => {
    const bytes = Buffer.from(`77${text}7777`)
    parsed.fill(0)
    const input = parse === quick ? copyPadded(bytes).view : bytes
    return [parse(input, 2, bytes.length - 4), ...parsed.subarray(0, 4)]
  }
  const usual = texts.filter((text) => outcome(quick, text)[0] !== UNUSUAL)
  const differs = (text) =>
    outcome(quick, text).some((part, at) => !Object.is(part, outcome(general, text)[at]))
  expect(usual.filter(differs)).toEqual([])
  return usual.length / texts.length
}

test('the quick way for numbers gives what the general one does', async () => {
  const digits = (most) =>
    fc.string({ unit: fc.constantFrom(...'01234567890'), minLength: 1, maxLength: most, size: 'max' })
  const texts = fc.oneof(
    fc.tuple(fc.constantFrom('', '-'), digits(20)).map((parts) => parts.join('')),
    fc
      .tuple(fc.constantFrom('', '-'), digits(6), fc.constant('.'), digits(18))
      .map((parts) => parts.join('')),
    fc.tuple(fc.maxSafeInteger(), fc.nat(22)).map(([whole, scale]) => String(whole / 7 / 10 ** scale)),
  )
  const all = [...(await variants(texts)), '-0', '-0.0', '0', '1.', '.5', '-', '0.000000000000000000001']
  expect(shareAgreeing(all, usualNumber, (...range) => parseNumber(...range, DOT))).toBeGreaterThan(0.4)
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
  expect(shareAgreeing(all, usualTime, (...range) => parseTime(...range, true))).toBeGreaterThan(0.3)
})

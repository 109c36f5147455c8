import { expect, test } from 'vitest'
import { criticalT, fTail, tTails } from '../../src/engine/regression/distributions.ts'
import { python } from '../python.ts'
import { expectDigits } from './fitting.ts'

const T_VALUES = [1e-9, 0.01, 0.5, 0.99, 1, 1.01, 1.96, 3, 8, 30]

test('t has the closed forms of one and two degrees of freedom', () => {
  for (const t of [...T_VALUES, 1e6, 1e100]) {
    expectDigits(tTails(t, 1), (2 / Math.PI) * Math.atan(1 / t), 12)
    const root = Math.sqrt(2 + t * t)
    expectDigits(tTails(-t, 2), 2 / (root * (root + t)), 12)
  }
  expect([tTails(0, 5), tTails(Infinity, 5), tTails(1e200, 5), tTails(400, 1e8)]).toEqual([1, 0, 0, 0])
})

test('F and t agree with finite sums in 400 digits, far into the tail', () => {
  const cases = [2, 10, 200, 19718].flatMap((residual) =>
    [1, 2, 7, 998].flatMap((model) =>
      T_VALUES.map((t) => [model === 998 ? 1 + t / 30 : t * t, model, residual]),
    ),
  )
  // With an even number of residual degrees, the other side of the distribution is a finite sum.
  const exact = python(
    `from decimal import Decimal, getcontext
getcontext().prec = 400
def tail(f, model, residual):
    x = residual / (residual + model * Decimal(f))
    term = total = Decimal(1)
    for j in range(1, residual // 2):
        term = term * x * (model + 2 * j - 2) / (2 * j)
        total += term
    return float(1 - (1 - x).sqrt() ** model * total)
print(json.dumps([tail(*case) for case in json.loads(sys.argv[1])]))`,
    JSON.stringify(cases),
  )
  for (const [index, each] of cases.entries()) {
    if (exact[index] > 1e-300) expectDigits(fTail(...each), exact[index], 11, String(each))
    else expect(fTail(...each)).toBeLessThan(1e-300)
  }
})

test('t keeps its digits at the degrees of freedom of 123 million rows', () => {
  const degrees = 123_000_000
  // The normal tail, and the first term of the difference. The next is under 1e-10 of the whole here.
  const expected = python(
    `import math
print(json.dumps([math.erfc(t / 2 ** 0.5) + math.exp(-t * t / 2) / math.sqrt(2 * math.pi) * (t ** 3 + t) / (2 * ${degrees}) for t in [${T_VALUES.slice(0, -1)}]]))`,
  )
  for (const [index, tails] of expected.entries()) expectDigits(tTails(T_VALUES[index], degrees), tails, 10)
})

test('the critical t is that of the closed forms, and tends to the normal', () => {
  expectDigits(criticalT(0.05, 1), Math.tan(0.475 * Math.PI), 12)
  expectDigits(criticalT(0.05, 2), 0.95 * Math.sqrt(2 / (1 - 0.95 ** 2)), 12)
  const normal = python('import statistics\nprint(statistics.NormalDist().inv_cdf(0.975))')
  expectDigits(criticalT(0.05, 1e14), normal, 12)
})

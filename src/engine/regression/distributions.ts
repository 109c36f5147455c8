const STIRLING = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188]
/** From here on, those terms leave an error under 1e-16. */
const STIRLING_FROM = 16

const stirlingRest = (x: number): number => STIRLING.reduceRight((sum, term) => term + sum / (x * x), 0) / x

/** Not a difference of log-gammas, which at 100 million degrees of freedom would lose half its digits. */
function logBeta(a: number, b: number): number {
  if (a < STIRLING_FROM) return logBeta(a + 1, b) + Math.log1p(b / a)
  if (b < STIRLING_FROM) return logBeta(b, a)
  const leading =
    Math.log((2 * Math.PI) / (a + b)) / 2 - (a - 0.5) * Math.log1p(b / a) - (b - 0.5) * Math.log1p(a / b)
  return leading + stirlingRest(a) + stirlingRest(b) - stirlingRest(a + b)
}

/**
 * The regularised incomplete beta function at x = 1 / (1 + odds), which gives both x and 1 − x to full precision.
 * The continued fraction is Didonato and Morris's, which has no cancellation near x = 1.
 */
function incompleteBeta(a: number, b: number, odds: number): number {
  if (odds === Infinity) return 0
  const x = 1 / (1 + odds)
  const excess = (a * odds - b) * x
  // The fraction settles quickly only on one side of the mean. The margin keeps rounding from turning both sides away.
  if (excess < -0.01) return 1 - incompleteBeta(b, a, 1 / odds)
  const lead = excess + 1
  let fraction = (a * lead) / (a + 1)
  let [upper, lower] = [fraction, 0]
  for (let m = 1, change = 0; Math.abs(change - 1) > 2 * Number.EPSILON; m++) {
    const middle = a + 2 * m - 1
    const numerator = ((a + m - 1) * (a + b + m - 1) * m * (b - m) * x * x) / middle ** 2
    const denominator = m + (m * (b - m) * x) / middle + ((a + m) * (lead + m * (2 - x))) / (middle + 2)
    lower = 1 / (denominator + numerator * lower)
    upper = denominator + numerator / upper
    change = upper * lower
    fraction *= change
  }
  return Math.exp(-a * Math.log1p(odds) - b * Math.log1p(1 / odds) - logBeta(a, b)) / fraction
}

/** The chance that an F variable is over `f`. */
export function fTail(f: number, modelDegrees: number, residualDegrees: number): number {
  return incompleteBeta(residualDegrees / 2, modelDegrees / 2, (f * modelDegrees) / residualDegrees)
}

/** The chance that Student's t is further from 0 than `t`. */
export const tTails = (t: number, degrees: number): number => fTail(t * t, 1, degrees)

/** The t whose `tTails` are `chance`. */
export function criticalT(chance: number, degrees: number): number {
  // One degree of freedom has the widest tails, and those are under 1 / t.
  let [low, high] = [0, 1 / chance]
  for (let middle = high / 2; low < middle && middle < high; middle = (low + high) / 2) {
    if (tTails(middle, degrees) > chance) low = middle
    else high = middle
  }
  return high
}

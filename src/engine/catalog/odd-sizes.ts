const MIN_SLOTS = 5
const NEIGHBOURS = 7
/** Sizes within this factor of what is expected are never odd, however even the feed. */
const LEAST_FACTOR = 2
const DEVIATIONS = 4

export interface Sized {
  slot: number
  bytes: number
}

export function median(values: number[]): number {
  const sorted = Float64Array.from(values).sort()
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
}

/** The Theil–Sen line through the points, at `x`. A few odd points do not move it. */
function trendAt(x: number, points: [number, number][]): number {
  const slope = median(
    points.flatMap(([x1, y1], at) => points.slice(0, at).map(([x0, y0]) => (y1 - y0) / (x1 - x0))),
  )
  return median(points.map(([at, y]) => y + slope * (x - at)))
}

/**
 * Finds the slots whose size nothing explains: not their neighbours, a trend, a new level, nor the same time in other
 * weeks. `cycles` are in slots.
 */
export function oddSizes(slots: Sized[], cycles: number[]): Map<number, 'small' | 'large'> {
  const odd = new Map<number, 'small' | 'large'>()
  if (slots.length < MIN_SLOTS) return odd
  const level = ({ bytes }: Sized): number => Math.log1p(bytes)
  const bySlot = new Map(slots.map((sized) => [sized.slot, sized]))
  // The median step between neighbours is about one standard deviation of the noise, whatever the trend.
  const noise = median(slots.slice(1).map((sized, index) => Math.abs(level(sized) - level(slots[index]))))
  const tolerance = Math.max(Math.log(LEAST_FACTOR), DEVIATIONS * noise)

  slots.forEach((sized, index) => {
    const { slot } = sized
    const before = slots.slice(Math.max(0, index - NEIGHBOURS), index)
    const after = slots.slice(index + 1, index + 1 + NEIGHBOURS)
    const near = [...before, ...after]
    const isLike = (expected: number): boolean => Math.abs(level(sized) - expected) <= tolerance
    const usual = median(near.map(level))
    if (isLike(usual)) return
    const sides = [before, after].filter((side) => side.length === NEIGHBOURS)
    const inStep = cycles
      .map((cycle) => [-3, -2, -1, 1, 2, 3].flatMap((round) => bySlot.get(slot + round * cycle) ?? []))
      .filter((others) => others.length >= 2)
    const trend = (value: (other: Sized) => number): number =>
      trendAt(
        slot,
        near.map((other) => [other.slot, value(other)]),
      )
    const expectations = [
      ...[...sides, ...inStep].map((others) => median(others.map(level))),
      trend(level),
      Math.log1p(trend(({ bytes }) => bytes)),
    ]
    if (!expectations.some(isLike)) odd.set(slot, level(sized) < usual ? 'small' : 'large')
  })
  return odd
}

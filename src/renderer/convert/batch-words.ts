import type { BatchStatus } from '../../contract/jobs.ts'
import { formatCount } from '../ui/format.ts'

/** Such as `8 converted, 2 with warnings · 1 failed`. */
export function batchTally({ counts, warned, takenOver }: BatchStatus): string {
  const converted = [
    `${formatCount(counts.done)} converted`,
    ...(takenOver > 0 ? [`${formatCount(takenOver)} before the interruption`] : []),
    ...(warned > 0 ? [`${formatCount(warned)} with warnings`] : []),
  ].join(', ')
  const others = (['failed', 'cancelled', 'waiting'] as const).filter((state) => counts[state] > 0)
  return [converted, ...others.map((state) => `${formatCount(counts[state])} ${state}`)].join(' · ')
}

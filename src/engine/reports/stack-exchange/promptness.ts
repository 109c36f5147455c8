import type { Promptness, Share } from '../../../contract/stack-exchange.ts'
import { DAY_SECONDS, type ScopedSite, shareConditions } from './scoped.ts'

export const NO_QUESTIONS: Promptness = {
  questions: 0,
  eligible: 0,
  answered: 0,
  share: null,
  medianSeconds: null,
}

export function share(eligible: number, answered: number): Share {
  return { eligible, answered, share: eligible > 0 ? answered / eligible : null }
}

/** The promptness of the `questions` that have each value of `key`, in its order. */
export async function promptnessBy<Key>(
  { ask }: ScopedSite,
  key: string,
  questions: string,
): Promise<Map<Key, Promptness>> {
  const { eligible, answered } = shareConditions(DAY_SECONDS)
  const groups = await ask<Omit<Promptness, 'share'> & { key: Key }>(`
    SELECT ${key} AS key, count(*) AS questions, count(*) FILTER (${eligible}) AS eligible,
      count(*) FILTER (${answered}) AS answered, median(wait) / 1000 AS medianSeconds
    FROM ${questions} GROUP BY 1 ORDER BY 1`)
  return new Map(
    groups.map(({ key, ...group }) => [key, { ...group, ...share(group.eligible, group.answered) }]),
  )
}

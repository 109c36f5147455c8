import { onScopeDispose, shallowReactive } from 'vue'
import { toFailure } from '../../contract/errors.ts'
import type { StepFacts } from '../../contract/steps.ts'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import type { LiveOutcome } from './use-outcome.ts'

const MOST_KEPT = 500
/** Outlasts the panel, since a count can take a pass over every row. */
const known = shallowReactive(new Map<string, StepFacts>())

/** Each working step's row count and notices. They are asked for one at a time, to leave the engine to the grid. */
export function useFacts(live: LiveOutcome): (index: number) => StepFacts | undefined {
  useQuery(
    () => (live.isCurrent.value ? live.keys.value.slice(0, live.outcome.value.columns.length - 1) : []),
    async (keys, overtaken) => {
      const [{ id }, steps] = [live.dataset(), live.steps()]
      for (const [index, key] of keys.entries()) {
        if (known.has(key) || steps[index].disabled) continue
        try {
          const facts = await api.stepFacts(id, steps.slice(0, index + 1), `${live.lane}-facts`)
          if (known.size >= MOST_KEPT) known.delete(known.keys().next().value!)
          known.set(key, facts)
        } catch (error) {
          const failure = toFailure(error)
          if (failure.kind !== 'cancelled' && failure.kind !== 'crashed') live.refuse(key, failure)
          return
        }
        if (overtaken.aborted) return
      }
    },
  )
  onScopeDispose(() => api.cancelLane(`${live.lane}-facts`))
  return (index) => known.get(live.keys.value[index])
}

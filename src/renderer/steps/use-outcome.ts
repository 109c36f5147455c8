import { promiseTimeout } from '@vueuse/core'
import { computed } from 'vue'
import type { Column } from '../../contract/columns.ts'
import type { Dataset } from '../../contract/dataset.ts'
import { type Failure, toFailure } from '../../contract/errors.ts'
import type { Shape, Step } from '../../contract/steps.ts'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { versionOf } from './tables.ts'
import { hasEmptyValue, lackOf } from './unfinished.ts'

const TYPING_PAUSE_MS = 150

/** Why the steps stop short: the step at `index` is not filled in, or it does not fit. */
export type Halt = { index: number } & (
  { lack: string; failure?: never } | { failure: Failure; lack?: never }
)

export interface Outcome {
  /** Those that it is the outcome of. */
  steps: Step[]
  /** The dataset's, and then those after each step that works. */
  columns: Column[][]
  sql: string
  halt?: Halt
}

async function outcomeOf({ id, columns }: Dataset, steps: Step[], lane: string): Promise<Outcome> {
  const unfinished = steps.findIndex(lackOf)
  const shape = await api
    .shape(id, unfinished < 0 ? steps : steps.slice(0, unfinished), lane)
    .catch((error): Shape => ({ columns: [], sql: '', failure: toFailure(error) }))
  const { failure, sql } = shape
  const index = shape.columns.length
  const outcome = { steps, columns: [columns, ...shape.columns], sql }
  if (index === steps.length) return outcome
  const lack = lackOf(steps[index]) ?? (hasEmptyValue(steps[index]) ? 'Enter a value.' : undefined)
  const isAboutValue = failure && failure.kind !== 'crashed' && !failure.step?.column
  return {
    ...outcome,
    halt: failure && !(lack && isAboutValue) ? { index, failure } : { index, lack: lack! },
  }
}

/** What steps make of a dataset. `outcome` stays the last one known until `isCurrent` again. */
export function useOutcome(dataset: () => Dataset, steps: () => Step[], lane: string) {
  const datasets = useDatasets()
  const version = computed(() => versionOf(dataset(), steps(), datasets.all))
  const question = computed(() => JSON.stringify([dataset().id, version.value, steps()]))
  const none = computed<Outcome>(() => ({ steps: [], columns: [dataset().columns], sql: '' }))
  let askedAt = -Infinity

  const { result, retry } = useQuery(
    () => question.value,
    async (asked, overtaken) => {
      const isBurst = performance.now() - askedAt < 4 * TYPING_PAUSE_MS
      askedAt = performance.now()
      if (steps().length === 0) return undefined
      if (isBurst) await promiseTimeout(TYPING_PAUSE_MS)
      overtaken.throwIfAborted()
      return { asked, outcome: await outcomeOf(dataset(), steps(), lane) }
    },
  )

  const outcome = computed(() => (steps().length > 0 && result.value?.outcome) || none.value)
  const isCurrent = computed(() => steps().length === 0 || result.value?.asked === question.value)
  /** How many of the leading steps the outcome still holds for. */
  const known = computed(() => {
    if (isCurrent.value) return steps().length
    const differs = steps().findIndex(
      (step, index) => JSON.stringify(step) !== JSON.stringify(outcome.value.steps[index]),
    )
    return differs < 0 ? steps().length : differs
  })
  const halt = computed(() =>
    outcome.value.halt && outcome.value.halt.index < known.value ? outcome.value.halt : undefined,
  )
  /** Past a step that halts, these are the last that are known. */
  const columnsBefore = (index: number): Column[] =>
    outcome.value.columns[Math.min(index, known.value)] ?? outcome.value.columns.at(-1)

  return { dataset, steps, lane, outcome, isCurrent, known, halt, version, columnsBefore, retry }
}

export type LiveOutcome = ReturnType<typeof useOutcome>

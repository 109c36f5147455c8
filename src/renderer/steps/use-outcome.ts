import { promiseTimeout } from '@vueuse/core'
import { computed, shallowRef } from 'vue'
import type { Column } from '../../contract/columns.ts'
import type { Dataset } from '../../contract/dataset.ts'
import { type Failure, toFailure } from '../../contract/errors.ts'
import type { Shape, Step } from '../../contract/steps.ts'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { versionOf } from './tables.ts'
import { lackOf, lacksValue } from './unfinished.ts'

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

/** The engine gives a result's columns no examples, which formats, widths and suggestions go by. */
function withExamples(results: Column[][], asRead: Column[]): Column[][] {
  const byName = new Map(asRead.map((column) => [column.name, column]))
  return results.map((columns) =>
    columns.map((column) => {
      const same = byName.get(column.name)
      return same?.type.kind === column.type.kind ? { ...column, examples: same.examples } : column
    }),
  )
}

/** `refused` is a step that is known to fail, though its columns can be worked out. */
async function outcomeOf(dataset: Dataset, steps: Step[], lane: string, refused?: Halt): Promise<Outcome> {
  const end = steps.findIndex((step, index) => lackOf(step) || index === refused?.index)
  const { failure, sql, ...shape } = await api
    .shape(dataset.id, end < 0 ? steps : steps.slice(0, end), lane)
    .catch((error): Shape => ({ columns: [], sql: '', failure: toFailure(error) }))
  const index = shape.columns.length
  const columns = [dataset.columns, ...withExamples(shape.columns, dataset.columns)]

  function haltOf(step: Step): Halt {
    if (!failure) return index === refused?.index ? refused : { index, lack: lackOf(step)! }
    return lacksValue(step, columns[index]) ? { index, lack: 'Enter a value.' } : { index, failure }
  }
  return { steps, columns, sql, halt: steps[index] && haltOf(steps[index]) }
}

/** What steps make of a dataset. `outcome` stays the last one known until `isCurrent` again. */
export function useOutcome(dataset: () => Dataset, steps: () => Step[], lane: string) {
  const datasets = useDatasets()
  const version = computed(() => versionOf(dataset(), steps(), datasets.all))
  /** For each step, a text that is the same whenever its result is. */
  const keys = computed(() =>
    steps().map((_, index) => {
      const leading = steps().slice(0, index + 1)
      return JSON.stringify([versionOf(dataset(), leading, datasets.all), leading])
    }),
  )
  const refusal = shallowRef<{ key: string; failure: Failure }>()
  const refused = computed((): Halt | undefined => {
    const index = keys.value.indexOf(refusal.value?.key ?? '')
    return index < 0 ? undefined : { index, failure: refusal.value!.failure }
  })
  const question = computed(() => JSON.stringify([keys.value.at(-1), refused.value?.index]))
  const none = computed<Outcome>(() => ({ steps: [], columns: [dataset().columns], sql: '' }))
  let askedAt = -Infinity

  const { result, retry: askAgain } = useQuery(
    () => question.value,
    async (asked, overtaken) => {
      const isBurst = performance.now() - askedAt < 4 * TYPING_PAUSE_MS
      askedAt = performance.now()
      if (steps().length === 0) return undefined
      if (isBurst) await promiseTimeout(TYPING_PAUSE_MS)
      overtaken.throwIfAborted()
      return { asked, outcome: await outcomeOf(dataset(), steps(), lane, refused.value) }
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

  /** Halts the steps at one that has failed on some row. */
  const refuse = (key: string, failure: Failure): unknown => (refusal.value = { key, failure })
  const retry = (): unknown => ((refusal.value = undefined), askAgain())

  return { dataset, steps, lane, outcome, isCurrent, halt, version, keys, columnsBefore, refuse, retry }
}

export type LiveOutcome = ReturnType<typeof useOutcome>

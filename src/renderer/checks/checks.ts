import { useLocalStorage } from '@vueuse/core'
import { defineStore } from 'pinia'
import { shallowReactive } from 'vue'
import { type CheckName, type CheckResult, CHECKS } from '../../contract/checks.ts'
import type { Dataset } from '../../contract/dataset.ts'
import { api } from '../connection/client.ts'

export const CHECK_NAMES = Object.keys(CHECKS) as CheckName[]
export const PARTS = { findings: 'Findings', files: 'Files', frequencies: 'Frequencies' } as const

/** How a dataset's checks are being looked at. Columns go by source name. */
export interface Place {
  part: keyof typeof PARTS
  counted?: string
  scrollTop: number
}

/** Findings name columns, so a rename dates them as a new revision does. */
export const versionOf = ({ revision, columns }: Dataset): string =>
  JSON.stringify([revision, columns.map(({ name }) => name)])

/** Runs checks. They go on while their rows are looked at, until another dataset's take their lanes. */
export const useCheckRuns = defineStore('checks', () => {
  const running = new Map<string, { question: string; answer: Promise<CheckResult> }>()
  const places = new Map<string, Place>()
  /** By dataset: the source names of the key that the user picked. */
  const keys = useLocalStorage<Record<string, string[]>>('check-keys', {})

  function inLane(
    lane: string,
    question: string,
    ask: (lane: string) => Promise<CheckResult>,
  ): Promise<CheckResult> {
    const known = running.get(lane)
    if (known?.question === question) return known.answer
    const answer = ask(lane)
    running.set(lane, { question, answer })
    answer.catch(() => running.get(lane)?.answer === answer && running.delete(lane))
    return answer
  }

  const run = (dataset: Dataset, name: CheckName): Promise<CheckResult> =>
    inLane(`check-${name}`, versionOf(dataset), (lane) => api.check(dataset.id, name, lane))

  /** The names of the picked key's columns that the dataset still has. */
  const keyOf = ({ id, columns }: Dataset): string[] =>
    columns.filter(({ sourceName }) => keys.value[id]?.includes(sourceName)).map(({ name }) => name)

  function runKey(dataset: Dataset): Promise<CheckResult> | undefined {
    const key = keyOf(dataset)
    if (key.length === 0) return undefined
    return inLane('check-key', JSON.stringify([versionOf(dataset), key]), (lane) =>
      api.checkKey(dataset.id, key, lane),
    )
  }

  const stop = (): Promise<unknown> => Promise.all([...running.keys()].map((lane) => api.cancelLane(lane)))

  function placeOf(id: string): Place {
    if (!places.has(id)) places.set(id, shallowReactive({ part: 'findings', scrollTop: 0 }))
    return places.get(id)!
  }

  return { keys, keyOf, run, runKey, stop, placeOf }
})

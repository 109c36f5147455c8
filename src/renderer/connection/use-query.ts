import { promiseTimeout } from '@vueuse/core'
import { type Ref, ref, shallowRef, watch } from 'vue'
import { type Failure, toFailure } from '../../contract/errors.ts'
import { useConnection } from './connection.ts'

const PAUSE_MS = 60

export interface Answer<Result> {
  /** Stays the last answer while the next is `loading`. */
  result: Ref<Result | undefined>
  failure: Ref<Failure | undefined>
  loading: Ref<boolean>
}

export interface Query<Result> extends Answer<Result> {
  retry(): void
}

/** Runs `ask` whenever `input` differs in content, and after a restart. Overtaken answers are dropped. */
export function useQuery<Input, Result>(
  input: () => Input,
  ask: (input: Input, overtaken: AbortSignal) => Promise<Result> | Result,
): Query<Result> {
  const connection = useConnection()
  const result = shallowRef<Result>()
  const failure = shallowRef<Failure>()
  const loading = ref(true)
  const retries = ref(0)

  watch(
    [() => JSON.stringify(input()), retries, () => connection.restarts],
    async (_now, _before, onCleanup) => {
      const request = new AbortController()
      onCleanup(() => request.abort())
      loading.value = true
      failure.value = undefined
      try {
        const answer = await ask(input(), request.signal)
        if (request.signal.aborted) return
        result.value = answer
      } catch (error) {
        if (request.signal.aborted) return
        result.value = undefined
        failure.value = toFailure(error)
      }
      loading.value = false
    },
    { immediate: true },
  )

  return { result, failure, loading, retry: () => retries.value++ }
}

/** For input that comes in bursts, as from typing: asks after a pause, and never while its last call is still out. */
export function unhurried<Input, Result>(
  ask: (input: Input) => Promise<Result>,
): (input: Input, overtaken: AbortSignal) => Promise<Result> {
  let last: Promise<Result> | undefined
  return async (input, overtaken) => {
    if (last) await Promise.allSettled([last, promiseTimeout(PAUSE_MS)])
    overtaken.throwIfAborted()
    return (last = ask(input))
  }
}

import { defineStore } from 'pinia'
import { shallowRef } from 'vue'
import { type Failure, toFailure } from '../../contract/errors.ts'

const CONFIRMATION_MS = 2500
const MAX_TOASTS = 4

export interface Toast {
  title: string
  /** A failure stays until it is dismissed. */
  failure?: Failure
}

export const useToasts = defineStore('toasts', () => {
  const toasts = shallowRef<Toast[]>([])

  function add(toast: Toast): void {
    toasts.value = [...toasts.value.filter(({ title }) => title !== toast.title), toast].slice(-MAX_TOASTS)
  }

  function dismiss(toast: Toast): void {
    toasts.value = toasts.value.filter((other) => other !== toast)
  }

  function confirm(title: string, milliseconds = CONFIRMATION_MS): void {
    const toast = { title }
    add(toast)
    setTimeout(dismiss, milliseconds, toast)
  }

  const fail = (title: string, failure: Failure): void => add({ title, failure })

  /** Runs `work`. If that throws, shows why under `title` and gives undefined. */
  async function attempt<Result>(title: string, work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await work()
    } catch (error) {
      fail(title, toFailure(error))
    }
  }

  return { toasts, confirm, fail, attempt, dismiss }
})

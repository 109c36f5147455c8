import { defineStore } from 'pinia'
import { type InjectionKey, ref } from 'vue'
import { api } from '../connection/client.ts'

/** The names of the secrets whose fields a form shows in places of its own, by field. */
export const PLACED_SECRETS: InjectionKey<Map<symbol, string>> = Symbol()

export const useSecrets = defineStore('secrets', () => {
  /** Views watch this to ask again for what a missing secret denied them. */
  const changes = ref(0)
  let last: Promise<unknown> = Promise.resolve()

  async function set(name: string, value: string): Promise<void> {
    const setting = api.setSecret(name, value)
    last = Promise.allSettled([last, setting])
    await setting
    changes.value++
  }

  return { changes, set, settled: () => last }
})

import { defineStore } from 'pinia'
import { ref } from 'vue'
import { api } from '../connection/client.ts'

export const useSecrets = defineStore('secrets', () => {
  /** Views watch this to ask again for what a missing secret denied them. */
  const changes = ref(0)

  async function set(name: string, value: string): Promise<void> {
    await api.setSecret(name, value)
    changes.value++
  }

  return { changes, set }
})

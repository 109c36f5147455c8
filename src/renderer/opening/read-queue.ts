import { defineStore } from 'pinia'
import { computed, ref, shallowRef } from 'vue'
import type { ReadOptions, Source } from '../../contract/recipe.ts'
import { useReading } from './reading.ts'

/** Each job uses every core already, so more at once would only take more memory. */
const READS_AT_ONCE = 2

export interface Read {
  source: Source
  tab: 'front' | 'behind' | 'none'
  options?: ReadOptions
}

/** Reads many sources in order, a few at a time. */
export const useReadQueue = defineStore('read-queue', () => {
  const reading = useReading()
  const waiting = shallowRef<Read[]>([])
  const running = ref(0)
  const busy = computed(() => running.value > 0)

  /** Starts a read that does not wait its turn. Tells whether it gave a dataset. */
  async function readNow({ source, tab, options }: Read): Promise<boolean> {
    running.value++
    const done = await reading.read(source, tab, options)
    running.value--
    add([])
    return done
  }

  function add(reads: Read[]): void {
    const all = [...waiting.value, ...reads]
    const starting = all.splice(0, READS_AT_ONCE - running.value)
    waiting.value = all
    for (const read of starting) void readNow(read)
  }

  return { waiting, busy, readNow, add }
})

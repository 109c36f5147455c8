import { defineStore } from 'pinia'
import { computed, shallowRef } from 'vue'
import type { Dataset } from '../../contract/dataset.ts'
import type { Source } from '../../contract/recipe.ts'
import { inNaturalOrder } from '../../contract/text.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { isReadAsText } from '../datasets/describe.ts'
import { isSameSource } from './dump-sources.ts'
import { useReadQueue } from './read-queue.ts'

/** All formats that declare their types merge with one another. */
const kindOf = ({ layout }: Dataset): string => (isReadAsText(layout) ? layout.format : 'typed')

/** Offers to read the files that were last opened together as one table. */
export const useMergeOffer = defineStore('merge-offer', () => {
  const datasets = useDatasets()
  const queue = useReadQueue()
  const paths = shallowRef<string[]>([])

  /** A file's format is known only once it is read, so the offer waits for two, and goes if a later one differs. */
  const isShown = computed(() => {
    const offered = new Set(paths.value)
    const read = datasets.all.filter(
      ({ source }) => offered.has(source.path) && isSameSource(source, { path: source.path }),
    )
    return read.length > 1 && new Set(read.map(kindOf)).size === 1
  })

  function offer(sources: Source[]): void {
    // A source's parts are whole files.
    const areFiles = sources.every(({ member, parts }) => member === undefined && !parts)
    paths.value = areFiles ? sources.map(({ path }) => path).sort(inNaturalOrder) : []
  }

  const dismiss = (): void => offer([])

  function accept(): void {
    const [path, ...parts] = paths.value
    dismiss()
    void queue.readNow({ source: { path, parts }, tab: 'front' })
  }

  return { paths, isShown, offer, accept, dismiss }
})

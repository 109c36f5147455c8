import { defineStore } from 'pinia'
import { shallowReactive, shallowRef } from 'vue'
import { categoryNameOf } from '../../contract/catalog.ts'
import type { Dataset } from '../../contract/dataset.ts'
import type { Misfits } from '../../contract/errors.ts'
import type { Job } from '../../contract/jobs.ts'
import { type ColumnOptions, mergeReadOptions, type ReadOptions, type Source } from '../../contract/recipe.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { lastUpdate, sourceName } from '../datasets/describe.ts'
import { useTabs } from '../datasets/tabs.ts'
import { api } from '../connection/client.ts'
import { useJobs } from '../jobs/jobs.ts'
import { useToasts } from '../ui/toasts.ts'

/** Long enough to read a sentence or two. */
const NEWS_MS = 7000

/** A read that stopped at values which do not fit their column's override. */
export interface MisfitQuestion {
  source: Source
  options: ReadOptions
  misfits: Misfits[]
}

/** Reads sources into datasets, and again when their options change. */
export const useReading = defineStore('reading', () => {
  const datasets = useDatasets()
  const jobs = useJobs()
  const tabs = useTabs()
  const toasts = useToasts()
  const questions = shallowRef<MisfitQuestion[]>([])
  /** By dataset: the options of a read that still runs. */
  const pending = shallowReactive(new Map<string, ReadOptions>())

  /** A category's options are its settings, which may be newer than any of its datasets. */
  async function savedOptions(source: Source, dataset?: Dataset): Promise<ReadOptions> {
    const name = categoryNameOf(source)
    return name ? (await api.category(name)).settings.read : (dataset?.options ?? {})
  }

  async function settle(job: Job, source: Source, options: ReadOptions | undefined): Promise<void> {
    const dataset = datasets.byId.get(job.datasetId)
    const { misfits } = job.failure ?? {}
    if (misfits) {
      jobs.dismiss(job)
      const question = { source, options: options ?? (await savedOptions(source, dataset)), misfits }
      questions.value = [...questions.value, question]
    }
    if (job.state === 'cancelled' && !dataset && jobs.ingestOf(job.datasetId) === job)
      tabs.close(job.datasetId)
    // Its tab shows the failure already.
    if (job.failure && !dataset && tabs.activeId === job.datasetId) jobs.dismiss(job)
  }

  /** Resolves when the read has ended, however it did, and tells whether it gave a dataset. */
  async function read(
    source: Source,
    tab: 'front' | 'behind' | 'none',
    options?: ReadOptions,
  ): Promise<boolean> {
    const done = await toasts.attempt(`Cannot read ${sourceName(source)}`, async () => {
      const { datasetId, job } = await api.open(source, options)
      if (job) jobs.track(job)
      else await datasets.refresh()
      if (tab === 'front') tabs.show(datasetId, source)
      if (tab === 'behind') tabs.add(datasetId, source)
      if (!job) return true
      const isUpdate = !options && datasets.byId.has(datasetId)
      const ended = await jobs.ended(job)
      await settle(ended, source, options)
      const dataset = ended.state === 'done' ? datasets.byId.get(datasetId) : undefined
      const isResumed = dataset?.notices.some((notice) => notice.isResumed)
      const news = dataset && (isUpdate || isResumed) && lastUpdate(dataset)
      if (news) toasts.confirm(news, NEWS_MS)
      return ended.state === 'done'
    })
    return done ?? false
  }

  /** The user's options for a dataset, with any change that is still being applied. */
  const optionsOf = (dataset: Dataset): ReadOptions => pending.get(dataset.id) ?? dataset.options

  async function replaceOptions({ id, source }: Dataset, options: ReadOptions): Promise<void> {
    pending.set(id, options)
    await read(source, 'none', options)
    if (pending.get(id) === options) pending.delete(id)
  }

  async function change(dataset: Dataset, options: ReadOptions): Promise<void> {
    const saved = await toasts.attempt('Nothing was changed', () => savedOptions(dataset.source, dataset))
    if (saved) await replaceOptions(dataset, mergeReadOptions(pending.get(dataset.id) ?? saved, options))
  }

  /** Settles the first question. Without a choice, the dataset stays as it was. */
  function answer(choice?: ColumnOptions['misfits']): void {
    const [{ source, options, misfits }, ...rest] = questions.value
    questions.value = rest
    const columns = Object.fromEntries(misfits.map(({ column }) => [column, { misfits: choice }]))
    if (choice) void read(source, 'none', mergeReadOptions(options, { columns }))
  }

  return { questions, read, optionsOf, replaceOptions, change, answer }
})

export function columnOptions({ columns = {} }: ReadOptions, name: string): ColumnOptions {
  return Object.hasOwn(columns, name) ? columns[name] : {}
}

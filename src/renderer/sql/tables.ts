import { defineStore } from 'pinia'
import { computed, shallowRef, watchEffect } from 'vue'
import type { Analysis } from '../../contract/analysis.ts'
import { type Cluster, sameCluster } from '../../contract/cluster.ts'
import type { Column } from '../../contract/columns.ts'
import type { Dataset } from '../../contract/dataset.ts'
import { fromFailure } from '../../contract/errors.ts'
import { type NamedTable, tableNameFor } from '../../contract/sql.ts'
import { tableRefOf } from '../../contract/steps.ts'
import { api } from '../connection/client.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { sourceName } from '../datasets/describe.ts'
import { datasetTitle, shortName } from '../datasets/sites.ts'
import { useAnalyses } from '../steps/analyses.ts'
import { freeName } from '../steps/names.ts'
import { useToasts } from '../ui/toasts.ts'

/** A dataset, or the result of one of its analyses, as SQL knows it. */
export interface SqlTable {
  id: string
  name: string
  title: string
  dataset: Dataset
  analysis?: Analysis
}

export const namedTable = ({ name, dataset, analysis }: SqlTable): NamedTable => ({
  name,
  ...tableRefOf(dataset, analysis?.steps),
})

const isOn =
  (cluster?: Cluster) =>
  ({ dataset }: Pick<SqlTable, 'dataset'>): boolean =>
    sameCluster(dataset.source.cluster, cluster)

export async function columnsOf({ dataset, analysis }: SqlTable): Promise<Column[]> {
  if (!analysis) return dataset.columns
  const { columns, failure } = await api.shape(dataset.id, analysis.steps)
  if (failure) throw fromFailure(failure)
  return columns.at(-1)!
}

/**
 * A table keeps its name for as long as it is in the workspace, whatever else comes and goes. Tables in different
 * places may share one, so that a query can run in either.
 */
export const useSqlTables = defineStore('sql-tables', () => {
  const analyses = useAnalyses()
  const datasets = useDatasets()
  const toasts = useToasts()
  const names = shallowRef<Map<string, string>>()
  const loaded = api
    .documents('table-name')
    .then((stored) => (names.value = new Map(stored.map(({ id, name }) => [id, name]))))

  /** Oldest first, so that the first of two files with one name gets it plain. */
  const unnamed = computed(() =>
    datasets.all.toReversed().flatMap((dataset): Omit<SqlTable, 'name'>[] => [
      { id: dataset.id, title: datasetTitle(dataset), dataset },
      ...analyses.of(dataset.id).map((analysis) => ({
        id: analysis.id,
        title: `${datasetTitle(dataset)} · ${analysis.name}`,
        dataset,
        analysis,
      })),
    ]),
  )
  const hasOwnRows = ({ analysis }: Omit<SqlTable, 'name'>): boolean =>
    !analysis || analysis.steps.some(({ disabled }) => !disabled)

  function takenBeside(
    { id, dataset }: Pick<SqlTable, 'id' | 'dataset'>,
    known: Map<string, string>,
  ): string[] {
    const beside = unnamed.value.filter((other) => other.id !== id && isOn(dataset.source.cluster)(other))
    return beside.flatMap((other) => known.get(other.id) ?? [])
  }

  function nameNewcomers(known: Map<string, string>): void {
    const present = new Set(unnamed.value.map(({ id }) => id))
    const gone = [...known.keys()].filter((id) => !present.has(id))
    const added = unnamed.value.filter((table) => hasOwnRows(table) && !known.has(table.id))
    if (gone.length + added.length === 0) return
    const next = new Map([...known].filter(([id]) => present.has(id)))
    for (const { id, dataset, analysis } of added) {
      const site = dataset.site ? `${shortName(dataset.site)}_` : ''
      const title = analysis ? `${next.get(dataset.id)}_${analysis.name}` : site + sourceName(dataset.source)
      next.set(id, freeName(tableNameFor(title), takenBeside({ id, dataset }, next)))
    }
    names.value = next
    void toasts.attempt('The tables’ names were not saved', () =>
      Promise.all([
        api.removeDocuments('table-name', gone),
        ...added.map(({ id }) => api.saveDocument('table-name', { id, name: next.get(id)! })),
      ]),
    )
  }
  watchEffect(() => names.value && nameNewcomers(names.value), { flush: 'sync' })

  const all = computed(() =>
    unnamed.value
      .filter(hasOwnRows)
      .flatMap((table): SqlTable[] =>
        names.value?.has(table.id) ? [{ ...table, name: names.value.get(table.id)! }] : [],
      )
      .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true })),
  )

  const on = (cluster?: Cluster): SqlTable[] => all.value.filter(isOn(cluster))

  /** With those elsewhere whose names are free, so that a query which names one is told where it is. */
  const nameableOn = (cluster?: Cluster): SqlTable[] => [
    ...new Map([...all.value, ...on(cluster)].map((table) => [table.name, table])).values(),
  ]

  /** The name is made fit to be typed without quotes, and numbered if another table has it. */
  async function rename({ id, dataset }: SqlTable, wanted: string): Promise<void> {
    const name = freeName(tableNameFor(wanted), takenBeside({ id, dataset }, names.value!))
    names.value = new Map([...names.value!, [id, name]])
    await toasts.attempt('The name was not saved', () => api.saveDocument('table-name', { id, name }))
  }

  return { all, on, nameableOn, loaded, rename }
})

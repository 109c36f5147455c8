<script setup lang="ts">
import { computed, shallowRef } from 'vue'
import { chartColumns, suggestChart } from '../../contract/chart-choice.ts'
import type { ChartSpec } from '../../contract/charts.ts'
import type { Column } from '../../contract/columns.ts'
import { api } from '../connection/client.ts'
import { useToasts } from '../ui/toasts.ts'
import { useView } from '../view/use-view.ts'
import ColumnList from './ColumnList.vue'
import { rolesIn } from './settings.ts'

const { spec } = defineProps<{ spec?: ChartSpec }>()
const emit = defineEmits<{ change: [spec?: ChartSpec] }>()
const { dataset, columns } = useView()
const toasts = useToasts()

/** What is picked, while its chart is being chosen. */
const pending = shallowRef<Column[]>()
const picked = computed(
  () =>
    pending.value ??
    (spec ? chartColumns(spec) : []).flatMap(
      (name) => columns.value.find((column) => column.name === name) ?? [],
    ),
)
const roles = computed(() => {
  const known = rolesIn(spec)
  return new Map(picked.value.map(({ name }) => [name, known.get(name) ?? '']))
})

/** They tell codes from amounts. The dataset's own profiles are stored, where those after steps would take a scan. */
async function distinctCounts(some: Column[]): Promise<Record<string, number>> {
  const { id: datasetId, columns: own } = dataset.value
  const integers = own.filter(
    ({ name, type }) => type.kind === 'integer' && some.some((each) => each.name === name),
  )
  const all = { datasetId, filters: [], search: '', sort: [] }
  const counts = await Promise.allSettled(
    integers.map(async ({ name }) => [name, (await api.profile(all, name)).distinct] as const),
  )
  return Object.fromEntries(counts.flatMap((count) => (count.status === 'fulfilled' ? [count.value] : [])))
}

async function choose(some: Column[], added?: Column): Promise<void> {
  pending.value = some
  const distinct = await distinctCounts(some)
  if (pending.value !== some) return
  pending.value = undefined
  const chart = some.length > 0 ? suggestChart(some, distinct) : undefined
  if (added && chart && chartColumns(chart).length < some.length)
    toasts.confirm(`The chart has no place left for ${added.name}`)
  else emit('change', chart)
}

function toggle(column: Column): Promise<void> {
  const others = picked.value.filter(({ name }) => name !== column.name)
  return others.length < picked.value.length ? choose(others) : choose([...others, column], column)
}
</script>

<template>
  <aside class="side" aria-label="Columns to chart">
    <header class="row">
      <span class="caption grow">Columns</span>
      <button v-if="picked.length > 0" class="button quiet compact" @click="choose([])">Start over</button>
    </header>
    <ColumnList :columns :picked="roles" multiple @pick="toggle" />
  </aside>
</template>

<style scoped>
aside {
  width: clamp(190px, 22%, 250px);
  padding: 0 8px;
  border-right: 1px solid var(--line);
}

header {
  height: 32px;
  padding-left: 4px;
}
</style>

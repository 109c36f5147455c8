<script setup lang="ts">
import pLimit from 'p-limit'
import { computed, nextTick } from 'vue'
import type { ChartSpec } from '../../contract/charts.ts'
import type { Column } from '../../contract/columns.ts'
import { api } from '../connection/client.ts'
import ColumnPane from '../ui/ColumnPane.vue'
import { useToasts } from '../ui/toasts.ts'
import { useView } from '../view/use-view.ts'
import { rolesIn, toggled } from './picking.ts'

const { spec } = defineProps<{ spec?: ChartSpec }>()
const emit = defineEmits<{ change: [spec?: ChartSpec] }>()
const { dataset, columns } = useView()
const toasts = useToasts()
/** Each pick builds on the one before. */
const inTurn = pLimit(1)

const roles = computed(() => new Map([...rolesIn(spec)].map(([name, all]) => [name, all.join(', ')])))
const picked = computed(() =>
  [...roles.value.keys()].flatMap((name) => columns.value.find((column) => column.name === name) ?? []),
)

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

async function toggle(column: Column): Promise<void> {
  const distinct = await distinctCounts([...picked.value, column])
  const chart = toggled(spec, picked.value, column, distinct)
  if (chart === spec) toasts.confirm(`The chart has no place left for ${column.name}`)
  else emit('change', chart)
  await nextTick()
}
</script>

<template>
  <ColumnPane
    aria-label="Columns to chart"
    caption="Columns"
    :columns
    :picked="roles"
    :is-started="roles.size > 0"
    multiple
    @pick="inTurn(toggle, $event)"
    @start-over="emit('change', undefined)"
  />
</template>

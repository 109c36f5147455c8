<script setup lang="ts">
import { Layers, ListFilter } from '@lucide/vue'
import { computed, ref, useTemplateRef } from 'vue'
import { type Amount, type AnatomySummary, groupsCalled, hasBounds } from '../../contract/inspect.ts'
import type { Source } from '../../contract/recipe.ts'
import { capitalised } from '../../contract/text.ts'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import { FORMAT_NAMES } from '../datasets/describe.ts'
import type { Figure } from '../reports/figure.ts'
import FigureList from '../reports/FigureList.vue'
import ReportCard from '../reports/ReportCard.vue'
import { runCommand } from '../shell/commands.ts'
import { formatBytes, formatCount, formatShare } from '../ui/format.ts'
import StateMessage from '../ui/StateMessage.vue'
import FilterBar from '../view/FilterBar.vue'
import { useView } from '../view/use-view.ts'
import GroupStrip from './GroupStrip.vue'
import GroupTable from './GroupTable.vue'
import InspectPage from './InspectPage.vue'

const { file, anatomy } = defineProps<{ file: Source; anatomy: AnatomySummary }>()
const { dataset, view } = useView()
const table = useTemplateRef('table')
const groups = computed(() => groupsCalled(anatomy.groupNoun))

const {
  result: skipping,
  failure,
  loading,
  retry,
} = useQuery(
  () => ({ datasetId: view.value.datasetId, filters: view.value.filters }),
  (asked) => (hasBounds(anatomy.format) && asked.filters.length > 0 ? api.skipping(file, asked) : undefined),
)

const figures = computed((): Figure[] => {
  const { all, skipped } = skipping.value!
  const figure = (name: string, key: keyof Amount, format: (count: number) => string): Figure => ({
    name,
    value: format(skipped[key]),
    detail: `${formatShare(skipped[key], all[key])} of ${format(all[key])}`,
    leads: key === 'groups',
    stale: loading.value,
  })
  return [
    figure(`${capitalised(groups.value)} skipped`, 'groups', formatCount),
    figure('Rows skipped', 'rows', formatCount),
    figure('Bytes skipped', 'bytes', formatBytes),
  ]
})

const comparable = computed(() => skipping.value?.filtered.filter(({ column }) => column !== null) ?? [])
const picked = ref<number | null>(null)
const column = computed({
  get: () =>
    (comparable.value.find(({ column }) => column === picked.value) ?? comparable.value[0])?.column ?? null,
  set: (place) => (picked.value = place),
})
const note = computed(() =>
  view.value.search || view.value.selection
    ? 'Only the filters on columns count here. A search has to read every row.'
    : undefined,
)
</script>

<template>
  <StateMessage
    v-if="!hasBounds(anatomy.format)"
    :icon="Layers"
    :title="`No ${groups} can be skipped`"
    :detail="`${FORMAT_NAMES[anatomy.format]} keeps no minimum or maximum, so a filter has to read every row. Parquet and ORC keep them.`"
  >
    <button class="button" @click="runCommand('convert')">Convert…</button>
  </StateMessage>
  <template v-else>
    <FilterBar :likely="dataset.columns[0]" />
    <StateMessage
      v-if="view.filters.length === 0"
      :icon="ListFilter"
      :title="`Which ${groups} could a filter skip?`"
      :detail="`A reader passes over the ${groups} whose statistics prove that no row in them matches.`"
    >
      <button class="button primary" @click="runCommand('add-filter')">Add a filter</button>
    </StateMessage>
    <StateMessage v-else-if="failure" title="The filters cannot be judged" :failure>
      <button class="button" @click="retry">Try again</button>
    </StateMessage>
    <InspectPage v-else-if="skipping" label="Skipping">
      <div class="card stack">
        <FigureList :figures />
        <GroupStrip
          v-if="anatomy.groupCount"
          :ruled-out-by="skipping.ruledOutBy"
          :noun="anatomy.groupNoun"
          @pick="table?.reveal($event)"
        />
      </div>
      <ReportCard title="By column" :columns="12" :note>
        <ul class="stack" aria-label="By column">
          <li v-for="{ name, groups: count, limits } in skipping.filtered" :key="name" class="selectable">
            <strong>{{ name }}</strong> rules out {{ formatCount(count) }}
            {{ groupsCalled(anatomy.groupNoun, count) }}.
            <span class="muted">{{ limits.join(' ') }}</span>
          </li>
        </ul>
      </ReportCard>
      <GroupTable v-if="anatomy.groupCount" ref="table" :file :anatomy :column :skipping>
        <select v-if="comparable.length" v-model="column" class="field" aria-label="Statistics of">
          <option v-for="{ name, column: place } in comparable" :key="name" :value="place">{{ name }}</option>
        </select>
      </GroupTable>
    </InspectPage>
  </template>
</template>

<style scoped>
select {
  max-width: 240px;
}
</style>

<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import type { AnatomySummary } from '../../contract/inspect.ts'
import PageControls from '../checks/PageControls.vue'
import ReportCard from '../reports/ReportCard.vue'
import { contains, counted, formatBytes, formatShare } from '../ui/format.ts'
import SearchField from '../ui/SearchField.vue'
import SegmentedControl from '../ui/SegmentedControl.vue'
import ChunkCells from './ChunkCells.vue'
import { columnName, UNSTATED } from './wording.ts'

const PAGE = 15

const { anatomy } = defineProps<{ anatomy: AnatomySummary }>()
const chosen = defineModel<number>({ required: true })
const search = ref('')
const order = ref<'file' | 'size'>('file')
const offset = ref(0)

const largest = computed(() => anatomy.columns.reduce((most, { bytes }) => Math.max(most, bytes), 1))
const found = computed(() =>
  anatomy.columns
    .map((column, place) => ({ ...column, place, name: columnName(column) }))
    .filter(({ name }) => contains(name, search.value))
    .sort((one, other) => (order.value === 'size' ? other.bytes - one.bytes : 0)),
)
watch(found, () => (offset.value = 0))
watch(chosen, (wanted) => {
  const index = found.value.findIndex(({ place }) => place === wanted)
  if (index >= 0) offset.value = index - (index % PAGE)
})
</script>

<template>
  <ReportCard
    title="Columns"
    :columns="12"
    note="Writers may shorten long text in a minimum or maximum. A dash stands for a figure that the file does not state, or that cannot be trusted."
  >
    <template #controls>
      <PageControls v-model="offset" label="columns" :list="{ total: found.length }" :size="PAGE" />
      <SearchField v-if="anatomy.columns.length > PAGE" v-model="search" label="Find a column" />
      <SegmentedControl
        v-model="order"
        label="Order of the columns"
        :options="{ file: 'As stored', size: 'Largest first' }"
      />
    </template>
    <table class="table dense" aria-label="Columns">
      <thead>
        <tr>
          <th class="name">Column</th>
          <th class="figures short">On disk</th>
          <th class="figures short">Share</th>
          <th class="figures short">Unpacked</th>
          <th class="figures count">Nulls</th>
          <th>Minimum</th>
          <th>Maximum</th>
          <th>Encodings</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="column in found.slice(offset, offset + PAGE)" :key="column.place">
          <td>
            <div class="share row" :style="{ '--share': `${(100 * column.bytes) / largest}%` }">
              <button
                class="opens cut"
                :class="{ accent: column.place === chosen }"
                :aria-pressed="column.place === chosen"
                :title="column.name"
                @click="chosen = column.place"
              >
                {{ column.name }}
              </button>
            </div>
          </td>
          <td class="figures" :title="counted(column.bytes, 'byte')">{{ formatBytes(column.bytes) }}</td>
          <td class="figures muted">{{ formatShare(column.bytes, anatomy.bytes) }}</td>
          <td class="figures muted">
            {{ column.unpackedBytes === null ? UNSTATED : formatBytes(column.unpackedBytes) }}
          </td>
          <ChunkCells :chunk="column" with-encodings />
        </tr>
      </tbody>
    </table>
    <p v-if="found.length === 0" class="muted">No column has that in its name.</p>
  </ReportCard>
</template>

<style scoped>
.name {
  width: 19%;
}

.short {
  width: 76px;
}
</style>

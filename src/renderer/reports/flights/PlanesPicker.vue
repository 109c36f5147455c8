<script setup lang="ts">
import { Plane } from '@lucide/vue'
import { computed, ref } from 'vue'
import type { Dataset } from '../../../contract/dataset.ts'
import { FIRST_OPTIONS, type PlaneColumns } from '../../../contract/flights.ts'
import { planeColumnsIn } from '../../../contract/flights/columns.ts'
import { api, desktop } from '../../connection/client.ts'
import { useDatasets } from '../../datasets/datasets.ts'
import { datasetTitle } from '../../datasets/sites.ts'
import { useReading } from '../../opening/reading.ts'
import FormPopover from './FormPopover.vue'
import { useFlights } from './flights.ts'

const COLUMNS: Record<keyof PlaneColumns, string> = { tail: 'Tail number', built: 'Year built' }

const { dataset } = defineProps<{ dataset: Dataset; label: string }>()
const flights = useFlights()
const datasets = useDatasets()
const reading = useReading()
const tableId = ref('')
const columns = ref<Partial<PlaneColumns>>({})
const placeholders = ref('')
const table = computed(() => datasets.byId.get(tableId.value))
const others = computed(() => datasets.all.filter(({ id }) => id !== dataset.id))
const spell = (list: string[]): string => list.join(', ')

function start(): void {
  const settings = flights.settingsOf(dataset)
  tableId.value = flights.planeTableOf(dataset)?.id ?? ''
  columns.value = { ...settings.planes }
  placeholders.value = spell(settings.placeholders)
}

function choose(id: string): void {
  tableId.value = id
  columns.value = planeColumnsIn(table.value?.columns ?? [])
}

async function chooseFile(): Promise<void> {
  const [path] = await desktop.call('choosePaths', 'files')
  if (path && (await reading.read({ path }, 'none'))) choose((await api.open({ path })).datasetId)
}

function apply(): void {
  const { tail = '', built = '' } = columns.value
  flights.change(dataset, {
    planes: table.value ? { datasetId: table.value.id, tail, built } : null,
    placeholders: placeholders.value.split(/[,\n]/).flatMap((entry) => entry.trim() || []),
  })
}
</script>

<template>
  <FormPopover :icon="Plane" :label @start="start" @apply="apply">
    <label>
      <span>Plane table</span>
      <select
        :value="tableId"
        class="field"
        aria-label="Plane table"
        @change="choose(($event.target as HTMLSelectElement).value)"
      >
        <option value="">None: first appearance</option>
        <option v-for="other in others" :key="other.id" :value="other.id">{{ datasetTitle(other) }}</option>
      </select>
    </label>
    <template v-if="table">
      <label v-for="(name, key) in COLUMNS" :key>
        <span>{{ name }}</span>
        <select v-model="columns[key]" class="field" :aria-label="name" required>
          <option v-for="column in table.columns" :key="column.name" :value="column.sourceName">
            {{ column.name }}
          </option>
        </select>
      </label>
    </template>
    <button type="button" class="file link" @click="chooseFile">Open a file of planes…</button>
    <label>
      <span>Not planes</span>
      <textarea
        v-model="placeholders"
        class="field mono"
        rows="2"
        aria-label="Not planes"
        spellcheck="false"
      />
    </label>
    <p class="whole small muted">
      Placeholder tail numbers, with commas between them. * stands for any text and ? for one character. An
      empty one is never a plane.
    </p>
    <template #foot>
      <button type="button" class="link" @click="placeholders = spell(FIRST_OPTIONS.placeholders)">
        Restore the list
      </button>
    </template>
  </FormPopover>
</template>

<style scoped>
.whole {
  grid-column: 1 / -1;
}

.file {
  grid-column: 2;
  justify-self: start;
  margin-bottom: 6px;
}
</style>

<script setup lang="ts">
import { Globe } from '@lucide/vue'
import { computed, ref } from 'vue'
import type { Dataset } from '../../../contract/dataset.ts'
import type { FlightsSettings } from '../../../contract/flights.ts'
import { choiceName } from '../../../contract/flights/words.ts'
import DatasetRunOn from '../../cluster/DatasetRunOn.vue'
import { onCommands } from '../../shell/commands.ts'
import MessageBar from '../../ui/MessageBar.vue'
import RemovableChip from '../../ui/RemovableChip.vue'
import PeriodPicker from '../PeriodPicker.vue'
import ChoicePicker from './ChoicePicker.vue'
import ExportFlightsDialog from './ExportFlightsDialog.vue'
import { useFlights } from './flights.ts'
import PlanesPicker from './PlanesPicker.vue'

const { dataset } = defineProps<{ dataset: Dataset; months: string[] }>()
const flights = useFlights()
const settings = computed(() => flights.settingsOf(dataset))
const planeTable = computed(() => flights.planeTableOf(dataset))
const exporting = ref(false)
const change = (part: Partial<FlightsSettings>): void => flights.change(dataset, part)
onCommands({ 'export-website': () => (exporting.value = true) })
</script>

<template>
  <div class="report-bar toolbar row">
    <div class="row grow">
      <PeriodPicker :months :model-value="settings.period" @update:model-value="change({ period: $event })" />
      <ChoicePicker
        label="Flights"
        :model-value="settings.only"
        @update:model-value="change({ only: $event })"
      />
      <RemovableChip v-if="choiceName(settings.only)" label="Chosen flights" @remove="change({ only: {} })">
        <strong class="cut">{{ choiceName(settings.only) }}</strong>
      </RemovableChip>
      <PlanesPicker label="Planes" :dataset />
      <RemovableChip v-if="planeTable" label="Chosen plane table" @remove="change({ planes: null })">
        <strong class="cut">{{ planeTable.name }}</strong>
      </RemovableChip>
    </div>
    <DatasetRunOn />
    <button class="button" @click="exporting = true"><Globe /> Export website</button>
  </div>
  <MessageBar
    v-if="settings.planes && !planeTable"
    message="The plane table is no longer in the workspace, so ages count from first appearance."
  >
    <button class="button compact" @click="change({ planes: null })">Dismiss</button>
  </MessageBar>
  <ExportFlightsDialog v-if="exporting" :dataset @close="exporting = false" />
</template>

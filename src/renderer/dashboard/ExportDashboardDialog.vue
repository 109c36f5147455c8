<script setup lang="ts">
import { ref } from 'vue'
import { outputStem } from '../../contract/output-names.ts'
import SaveDialog from '../checks/SaveDialog.vue'
import { counted } from '../ui/format.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import { useView } from '../view/use-view.ts'
import { useDashboardExport } from './use-dashboard-export.ts'
import { useDashboard } from './use-dashboard.ts'

const TITLE = 'Export Dashboard'

const emit = defineEmits<{ close: [] }>()
const { dataset, shown, update } = useView()
const { pinned } = useDashboard()
const exportDashboard = useDashboardExport()
const heading = ref('')

function showCharts(): void {
  update({ section: 'charts' })
  emit('close')
}
</script>

<template>
  <SaveDialog
    v-if="pinned.length > 0"
    :title="TITLE"
    :description="`One HTML file with ${counted(pinned.length, 'chart')}. It opens in a browser, offline.`"
    :stem="`${outputStem(dataset.name)}-dashboard`"
    extension=".html"
    :write="(...order) => exportDashboard(heading.trim() || dataset.name, ...order)"
    @close="emit('close')"
  >
    <div class="form">
      <label><span>Heading</span><input v-model="heading" class="field" :placeholder="dataset.name" /></label>
    </div>
    <p>
      It holds the figures behind each chart, and every point of a small scatter. It names the source, the
      steps and the filters, but not where the files lie on this computer.
    </p>
    <p v-if="shown?.halt" class="warning">
      Step {{ shown.taken + 1 }} cannot be applied, so the charts are of the rows before it.
    </p>
  </SaveDialog>
  <ModalDialog
    v-else
    :title="TITLE"
    description="No charts are pinned yet. Make a chart and pin it, and it joins the dashboard."
    :width="460"
    @close="emit('close')"
  >
    <template #actions>
      <button class="button" @click="emit('close')">Cancel</button>
      <button class="button primary" @click="showCharts">Show Charts</button>
    </template>
  </ModalDialog>
</template>

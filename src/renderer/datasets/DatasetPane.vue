<script setup lang="ts">
import { Columns3 } from '@lucide/vue'
import { useTimeoutFn } from '@vueuse/core'
import { TabsContent, TabsRoot } from 'reka-ui'
import { computed, defineAsyncComponent, onUnmounted, ref } from 'vue'
import { typeLabel } from '../../contract/columns.ts'
import type { Dataset } from '../../contract/dataset.ts'
import OnlyHere from '../cluster/OnlyHere.vue'
import ConvertDialog from '../convert/ConvertDialog.vue'
import DataPane from '../data/DataPane.vue'
import NoticeBar from '../notices/NoticeBar.vue'
import NoticesDialog from '../notices/NoticesDialog.vue'
import SetAsideDialog from '../notices/SetAsideDialog.vue'
import { useReading } from '../opening/reading.ts'
import SchemaPane from '../schema/SchemaPane.vue'
import { onCommands } from '../shell/commands.ts'
import { useLayout } from '../shell/layout.ts'
import { offerInPalette } from '../shell/palette.ts'
import StepsBar from '../steps/StepsBar.vue'
import { useUndo } from '../steps/use-undo.ts'
import MessageBar from '../ui/MessageBar.vue'
import StateMessage from '../ui/StateMessage.vue'
import AsRead from '../view/AsRead.vue'
import { provideView } from '../view/use-view.ts'
import DatasetHeader from './DatasetHeader.vue'
import { isReadInPlace, SOURCE_PROBLEMS } from './describe.ts'
import { hasReport } from './sites.ts'
import { AS_READ, type Section, seesSteps, type Tab } from './tabs.ts'

// They bring ECharts, which the first rows should not wait for.
const ProfilePane = defineAsyncComponent(() => import('../profile/ProfilePane.vue'))
const ReportPane = defineAsyncComponent(() => import('../reports/ReportPane.vue'))
const ChecksPane = defineAsyncComponent(() => import('../checks/ChecksPane.vue'))
const loadCharts = () => import('../dashboard/ChartsPane.vue')
const ChartsPane = defineAsyncComponent(loadCharts)
const ModelPane = defineAsyncComponent(() => import('../regression/ModelPane.vue'))
const InspectPane = defineAsyncComponent(() => import('../inspect/InspectPane.vue'))
const ExportChecksDialog = defineAsyncComponent(() => import('../checks/export/ExportChecksDialog.vue'))
const ExportDashboardDialog = defineAsyncComponent(() => import('../dashboard/ExportDashboardDialog.vue'))
const StepsPanel = defineAsyncComponent(() => import('../steps/StepsPanel.vue'))
// The first chart should not wait for ECharts either, so it is loaded once the rows have had their turn.
useTimeoutFn(() => requestIdleCallback(loadCharts), 1000)

const { dataset, tab } = defineProps<{ dataset: Dataset; tab: Tab }>()
const layout = useLayout()
const reading = useReading()
const {
  update,
  columns,
  showProfile,
  section: shownSection,
  analysisId,
  shown,
  live,
  previewed,
  travel,
} = provideView(
  () => dataset,
  () => tab,
)

const problem = computed(() => SOURCE_PROBLEMS[dataset.sourceState])
const section = computed({ get: () => shownSection.value, set: (section: Section) => update({ section }) })
const exportingChecks = ref(false)
const closeDialog = (): null => (layout.dialog = null)

useUndo(travel, () => seesSteps(section.value))

function showSteps(): void {
  layout.stepsOpen = true
  if (!seesSteps(section.value)) section.value = 'data'
}

function hideSteps(): void {
  layout.stepsOpen = false
  if (previewed.value !== AS_READ) previewed.value = undefined
}

onCommands(() => ({
  'toggle-steps': () => (layout.stepsOpen && seesSteps(section.value) ? hideSteps() : showSteps()),
  'add-step': () => (showSteps(), (layout.stepPicker = {})),
  'export-dashboard': () => (layout.dialog = 'export-dashboard'),
  convert: () => (layout.dialog = 'convert'),
  'show-data': () => (section.value = 'data'),
  'show-schema': () => (section.value = 'schema'),
  'show-profile': () => (section.value = 'profile'),
  'show-checks': () => (section.value = 'checks'),
  'show-charts': () => (section.value = 'charts'),
  'show-model': () => (section.value = 'model'),
  'show-inspect': () => (section.value = 'inspect'),
  'export-checks': !dataset.source.cluster && (() => (exportingChecks.value = true)),
  'show-report': hasReport(dataset) && (() => (section.value = 'report')),
}))
offerInPalette(() =>
  columns.value.map((column) => ({
    name: column.name,
    group: 'Columns',
    icon: Columns3,
    note: typeLabel(column.type),
    run: () => showProfile(column),
  })),
)
// Or this dataset's dialog would reappear over the next.
onUnmounted(() => layout.dialog !== 'workspace' && closeDialog())
</script>

<template>
  <TabsRoot v-model="section" class="pane" activation-mode="manual">
    <DatasetHeader />
    <MessageBar
      v-if="problem"
      :message="isReadInPlace(dataset) ? problem : `${problem} This is the table as it was.`"
    >
      <button
        v-if="dataset.sourceState === 'changed'"
        class="button compact"
        @click="reading.read(dataset.source, 'none')"
      >
        Read again
      </button>
    </MessageBar>
    <NoticeBar v-else :dataset />

    <div class="split">
      <TabsContent :key="section" :value="section" class="pane" tabindex="-1">
        <StepsBar />
        <AsRead v-if="!seesSteps(section)">
          <SchemaPane v-if="section === 'schema'" :dataset />
          <ReportPane v-else-if="section === 'report'" :dataset />
          <OnlyHere v-else-if="dataset.source.cluster" :cluster="dataset.source.cluster" />
          <ChecksPane v-else-if="section === 'checks'" />
          <InspectPane v-else />
        </AsRead>
        <StateMessage v-else-if="!shown" title="Applying the steps" />
        <DataPane v-else-if="section === 'data'" :key="shown.basis" />
        <ChartsPane v-else-if="section === 'charts'" :key="analysisId" />
        <ModelPane v-else-if="section === 'model'" :key="analysisId" />
        <ProfilePane v-else />
      </TabsContent>
      <StepsPanel v-if="layout.stepsOpen && seesSteps(section)" />
    </div>

    <template v-if="live.isCurrent.value">
      <ConvertDialog v-if="layout.dialog === 'convert'" :dataset @close="closeDialog" />
      <ExportDashboardDialog v-if="layout.dialog === 'export-dashboard'" @close="closeDialog" />
    </template>
    <NoticesDialog v-if="layout.dialog === 'notices'" :dataset @close="closeDialog" />
    <SetAsideDialog v-if="layout.dialog === 'set-aside'" :dataset @close="closeDialog" />
    <ExportChecksDialog v-if="exportingChecks" :dataset @close="exportingChecks = false" />
  </TabsRoot>
</template>

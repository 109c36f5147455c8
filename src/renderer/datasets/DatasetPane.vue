<script setup lang="ts">
import { TabsContent, TabsRoot } from 'reka-ui'
import { computed, defineAsyncComponent, onUnmounted, ref } from 'vue'
import type { Dataset } from '../../contract/dataset.ts'
import ConvertDialog from '../convert/ConvertDialog.vue'
import DataPane from '../data/DataPane.vue'
import NoticeBar from '../notices/NoticeBar.vue'
import NoticesDialog from '../notices/NoticesDialog.vue'
import SetAsideDialog from '../notices/SetAsideDialog.vue'
import { useReading } from '../opening/reading.ts'
import SchemaPane from '../schema/SchemaPane.vue'
import { onCommands } from '../shell/commands.ts'
import { useLayout } from '../shell/layout.ts'
import MessageBar from '../ui/MessageBar.vue'
import { provideView } from '../view/use-view.ts'
import DatasetHeader from './DatasetHeader.vue'
import { isReadInPlace, SOURCE_PROBLEMS } from './describe.ts'
import { hasReport } from './sites.ts'
import type { Section, Tab } from './tabs.ts'

// They bring ECharts, which the first rows should not wait for.
const ProfilePane = defineAsyncComponent(() => import('../profile/ProfilePane.vue'))
const ReportPane = defineAsyncComponent(() => import('../reports/ReportPane.vue'))
const ChecksPane = defineAsyncComponent(() => import('../checks/ChecksPane.vue'))
const ChartsPane = defineAsyncComponent(() => import('../dashboard/ChartsPane.vue'))
const ModelPane = defineAsyncComponent(() => import('../regression/ModelPane.vue'))
const InspectPane = defineAsyncComponent(() => import('../inspect/InspectPane.vue'))
const ExportChecksDialog = defineAsyncComponent(() => import('../checks/export/ExportChecksDialog.vue'))

const { dataset, tab } = defineProps<{ dataset: Dataset; tab: Tab }>()
const layout = useLayout()
const reading = useReading()
const { update } = provideView(
  () => dataset,
  () => tab,
)

const problem = computed(() => SOURCE_PROBLEMS[dataset.sourceState])
const section = computed({
  get() {
    const chosen = tab.section ?? (dataset.layout.dump ? 'report' : 'data')
    return chosen === 'report' && !hasReport(dataset) ? 'data' : chosen
  },
  set: (value: Section) => update({ section: value }),
})
const exportingChecks = ref(false)
const closeDialog = (): null => (layout.dialog = null)

onCommands({
  convert: () => (layout.dialog = 'convert'),
  'show-data': () => (section.value = 'data'),
  'show-schema': () => (section.value = 'schema'),
  'show-profile': () => (section.value = 'profile'),
  'show-checks': () => (section.value = 'checks'),
  'show-charts': () => (section.value = 'charts'),
  'show-model': () => (section.value = 'model'),
  'show-inspect': () => (section.value = 'inspect'),
  'export-checks': () => (exportingChecks.value = true),
  'show-report': () => hasReport(dataset) && (section.value = 'report'),
})
// Or this dataset's dialog would reappear over the next.
onUnmounted(() => layout.dialog !== 'workspace' && closeDialog())
</script>

<template>
  <TabsRoot v-model="section" class="pane" activation-mode="manual">
    <DatasetHeader :dataset />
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

    <TabsContent :key="section" :value="section" class="pane" tabindex="-1">
      <DataPane v-if="section === 'data'" :key="dataset.revision" />
      <SchemaPane v-else-if="section === 'schema'" :dataset />
      <ReportPane v-else-if="section === 'report'" :dataset />
      <ChecksPane v-else-if="section === 'checks'" />
      <ChartsPane v-else-if="section === 'charts'" />
      <ModelPane v-else-if="section === 'model'" />
      <InspectPane v-else-if="section === 'inspect'" />
      <ProfilePane v-else />
    </TabsContent>

    <ConvertDialog v-if="layout.dialog === 'convert'" :dataset @close="closeDialog" />
    <NoticesDialog v-if="layout.dialog === 'notices'" :dataset @close="closeDialog" />
    <SetAsideDialog v-if="layout.dialog === 'set-aside'" :dataset @close="closeDialog" />
    <ExportChecksDialog v-if="exportingChecks" :dataset @close="exportingChecks = false" />
  </TabsRoot>
</template>

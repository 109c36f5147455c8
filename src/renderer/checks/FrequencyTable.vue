<script setup lang="ts">
import { ArrowDown, ArrowUp, Download, SearchX } from '@lucide/vue'
import { refDebounced, useLocalStorage } from '@vueuse/core'
import { computed, onBeforeUnmount, ref, useTemplateRef, watch } from 'vue'
import type { Frequency, FrequencyQuery } from '../../contract/checks.ts'
import type { Column } from '../../contract/columns.ts'
import type { SaveTarget } from '../../contract/desktop.ts'
import type { View } from '../../contract/view.ts'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import { outputStem } from '../../contract/output-names.ts'
import { useLayout } from '../shell/layout.ts'
import { counted, formatCount, formatShare } from '../ui/format.ts'
import SearchField from '../ui/SearchField.vue'
import StateMessage from '../ui/StateMessage.vue'
import { formatterFor } from '../ui/values.ts'
import { useView } from '../view/use-view.ts'
import './checks.css'
import PageControls from './PageControls.vue'
import SaveDialog from './SaveDialog.vue'
import ValueText from './ValueText.vue'

const SIZE = 100
const TYPING_PAUSE_MS = 200
const HEADINGS = { value: 'Value', count: 'Rows' }
const [LANE, EXPORT_LANE] = ['frequencies', 'export-frequencies']

const { column, view } = defineProps<{ column: Column; view: View }>()
const emit = defineEmits<{ pick: [frequency: Frequency] }>()
const { dataset } = useView()
const layout = useLayout()
const forSpreadsheets = useLocalStorage('frequencies-for-spreadsheets', true)
const scroller = useTemplateRef('scroller')

const typed = ref('')
const search = refDebounced(typed, TYPING_PAUSE_MS)
const order = ref<Pick<FrequencyQuery, 'by' | 'descending'>>({ by: 'count', descending: true })
const offset = ref(0)
const exporting = ref(false)
const query = computed<FrequencyQuery>(() => ({
  view,
  column: column.name,
  search: search.value,
  ...order.value,
}))
watch([search, order], () => (offset.value = 0), { flush: 'sync' })
// Another column's values must not stay, not even dimmed.
watch([() => column.sourceName, () => dataset.value.revision], () => {
  ;[typed.value, offset.value, result.value] = ['', 0, undefined]
})

const { result, failure, loading, retry } = useQuery(
  () => ({
    asked: query.value,
    paging: { offset: offset.value, limit: SIZE },
    revision: dataset.value.revision,
  }),
  ({ asked, paging }) => api.frequencies(asked, paging, LANE),
)
watch(result, () => scroller.value?.scrollTo({ top: 0 }))
onBeforeUnmount(() => api.cancelLane(LANE))

const format = computed(() => formatterFor(column, layout.formatted))
const summary = computed(
  () => result.value && `${counted(result.value.total, 'value')} in ${counted(result.value.matched, 'row')}`,
)

function sortBy(by: FrequencyQuery['by']): void {
  order.value = { by, descending: order.value.by === by ? !order.value.descending : by === 'count' }
}

function write(target: SaveTarget, signal: AbortSignal): Promise<number> {
  signal.addEventListener('abort', () => api.cancelLane(EXPORT_LANE))
  return api.exportFrequencies(
    query.value,
    { ...target, forSpreadsheets: forSpreadsheets.value },
    EXPORT_LANE,
  )
}
</script>

<template>
  <div class="frequencies pane">
    <header class="row">
      <slot />
      <SearchField v-model="typed" label="Find a value" />
      <span class="cut grow muted figures" role="status" aria-label="Values found">{{ summary }}</span>
      <PageControls v-model="offset" :list="result" :size="SIZE" label="Frequencies" />
      <button class="button" :disabled="!result" @click="exporting = true"><Download /> Export CSV</button>
    </header>
    <StateMessage v-if="failure" title="These values cannot be counted" :failure>
      <button class="button" @click="retry">Try again</button>
    </StateMessage>
    <StateMessage v-else-if="!result" :title="`Counting ${column.name}`" detail="Every row is counted." />
    <StateMessage
      v-else-if="result.total === 0"
      :icon="SearchX"
      :title="search ? 'No value contains this' : 'There are no rows'"
    />
    <div v-else ref="scroller" class="scroller grow" :aria-busy="loading">
      <table class="table dense" :aria-label="`Frequencies of ${column.name}`">
        <thead>
          <tr>
            <th
              v-for="(heading, by) in HEADINGS"
              :key="by"
              :class="{ 'count figures': by === 'count' }"
              :aria-sort="order.by !== by ? undefined : order.descending ? 'descending' : 'ascending'"
            >
              <button class="sort" @click="sortBy(by)">
                {{ heading }}
                <component
                  :is="order.descending ? ArrowDown : ArrowUp"
                  v-if="order.by === by"
                  class="accent"
                />
              </button>
            </th>
            <th class="percent figures">Share</th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="(item, index) in result.items" :key="index">
            <td>
              <button
                class="share cut"
                :style="{
                  '--share': `${(100 * item.count) / Math.max(result.highest, result.rowCount / 25)}%`,
                }"
                @click="emit('pick', item)"
              >
                <ValueText :value="item.value && format(item.value)" />
              </button>
            </td>
            <td class="figures">{{ formatCount(item.count) }}</td>
            <td class="small muted figures">{{ formatShare(item.count, result.rowCount) }}</td>
          </tr>
        </tbody>
      </table>
    </div>

    <SaveDialog
      v-if="exporting"
      :title="`Export the frequencies of ${column.name}`"
      :description="`${summary}, in the order shown, as CSV.`"
      :stem="outputStem(`${outputStem(dataset.name)}-${column.name.replace(/[\\/]/g, '_')}-frequencies`)"
      extension=".csv"
      :write
      @close="exporting = false"
    >
      <label class="row"><input v-model="forSpreadsheets" type="checkbox" /> For spreadsheets</label>
      <p class="small muted">
        That adds a byte-order mark, and an apostrophe before text that starts like a formula.
      </p>
    </SaveDialog>
  </div>
</template>

<style scoped>
.frequencies {
  gap: 8px;
}

.scroller {
  padding-right: 8px;
  overflow: auto;
  scroll-padding-top: 28px;

  &[aria-busy='true'] {
    opacity: 0.5;
    transition: opacity 0s 0.12s;
  }
}

th {
  position: sticky;
  top: 0;
  background: var(--backdrop, var(--surface));
}

.percent {
  width: 64px;
}

.sort {
  display: inline-flex;
  gap: 3px;
  align-items: center;
}

button.share {
  display: block;
  width: 100%;
  cursor: pointer;

  &:hover {
    color: var(--accent);
  }
}
</style>

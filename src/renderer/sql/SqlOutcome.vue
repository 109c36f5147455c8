<script setup lang="ts">
import { CircleSlash, LoaderCircle, SquareTerminal, Table2 } from '@lucide/vue'
import { useTimestamp } from '@vueuse/core'
import { computed } from 'vue'
import { FIRST_ROWS, placeOf } from '../../contract/sql.ts'
import { SQL, useTabs } from '../datasets/tabs.ts'
import { formatCount, formatDuration } from '../ui/format.ts'
import { shortcut } from '../ui/keys.ts'
import SegmentedControl from '../ui/SegmentedControl.vue'
import StateMessage from '../ui/StateMessage.vue'
import { useDraft } from './draft.ts'
import { formatSeconds, useRun } from './run.ts'
import SqlResult from './SqlResult.vue'

const emit = defineEmits<{ show: [position: number] }>()
const draft = useDraft()
const run = useRun()
const tabs = useTabs()
const now = useTimestamp({ interval: 1000 })

const tab = computed(() => tabs.find(SQL))
const section = computed({
  get: () => (tab.value?.section === 'profile' ? 'profile' : 'data'),
  set: (section) => tabs.update(SQL, { section }),
})
const elapsed = computed(() => {
  const seconds = (now.value - (run.running?.startedAt ?? Infinity)) / 1000
  return seconds >= 1 ? ` · ${formatDuration(seconds)}` : ''
})
const place = computed(() => {
  const { text = '', failure } = run.failed ?? {}
  return failure?.position === undefined
    ? undefined
    : { ...placeOf(text, failure.position), position: failure.position }
})
const shown = computed(() => (run.failed ? undefined : run.result))
</script>

<template>
  <section class="pane" aria-label="Result" :aria-busy="Boolean(run.running)">
    <header v-if="shown" class="toolbar row">
      <SegmentedControl v-model="section" label="Show" :options="{ data: 'Rows', profile: 'Profile' }" />
      <p class="row grow figures" role="status" aria-label="Outcome">
        <template v-if="run.running">
          <LoaderCircle class="spin accent" /><span class="muted">Running{{ elapsed }}</span>
        </template>
        <span v-else class="cut">
          {{ run.rowsInWords }}<span class="muted"> · {{ formatSeconds(shown.seconds) }}</span>
        </span>
      </p>
      <button
        class="button"
        title="Keep all its rows as a dataset, with charts, steps and Convert"
        :disabled="Boolean(run.running)"
        @click="run.makeDataset"
      >
        <Table2 /> Make a dataset
      </button>
    </header>
    <div v-if="shown && run.isPartial" class="partial toolbar row muted">
      <span class="cut grow"
        >Only the first {{ formatCount(FIRST_ROWS) }} are shown, sorted and profiled.</span
      >
      <button v-if="run.isCounting" class="counting button quiet compact" @click="run.cancel">
        <LoaderCircle class="spin accent" /> Stop counting
      </button>
      <button class="button compact" :disabled="Boolean(run.running)" @click="run.fetchAll">
        Get all rows
      </button>
    </div>

    <div v-if="shown && tab" class="pane" :class="{ stale: run.running }">
      <StateMessage
        v-if="shown.dataset.rows.kept === 0"
        :icon="Table2"
        title="The query gives no rows"
        :detail="`Its columns: ${shown.dataset.columns
          .slice(0, 20)
          .map(({ name }) => name)
          .join(', ')}`"
      />
      <SqlResult v-else :key="shown.dataset.id" :dataset="shown.dataset" :tab />
    </div>
    <StateMessage v-else-if="run.running" :title="`Running${elapsed}`" />
    <StateMessage
      v-else-if="run.failed?.failure.kind === 'cancelled'"
      :icon="CircleSlash"
      title="The query was cancelled"
    />
    <StateMessage v-else-if="run.failed" title="The query failed" :failure="run.failed.failure">
      <button v-if="place" class="button figures" @click="emit('show', place.position)">
        Go to line {{ place.line }}, column {{ place.column }}
      </button>
    </StateMessage>
    <StateMessage
      v-else
      :icon="SquareTerminal"
      :title="draft.cluster ? 'Query the cluster' : draft.server ? 'Query the server' : 'Query any dataset'"
      :detail="`${shortcut('Mod+Enter')} runs the query, or the selected part of it. It is ${draft.cluster ? 'Spark' : draft.server ? 'the server' : 'DuckDB'}’s SQL, and changes nothing.`"
    />
  </section>
</template>

<style scoped>
header {
  gap: 12px;
  padding-left: 12px;
}

.partial {
  min-height: 32px;
  background: var(--accent-soft);
}

.counting {
  animation: appear 0.3s 0.4s both;
}

.stale {
  opacity: 0.45;
  transition: opacity 0.2s 0.2s;
}
</style>

<script setup lang="ts">
import { ChevronDown, ChevronRight, History } from '@lucide/vue'
import { computed, reactive } from 'vue'
import type { FeedRun, FeedStatus } from '../../contract/feeds/feed.ts'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import NoticeCard from '../notices/NoticeCard.vue'
import { counted, formatBytes, formatCount, formatDuration, formatMoment } from '../ui/format.ts'
import StateMessage from '../ui/StateMessage.vue'
import FailureBox from './FailureBox.vue'
import { runLook, setAsideLabel } from './words.ts'

const STARTED_BY = { user: 'You', schedule: 'Sluice', command: 'A command' }
const COUNTS = [
  { key: 'rows', label: 'Rows', format: formatCount },
  { key: 'files', label: 'Files', format: formatCount },
  { key: 'bytes', label: 'Size', format: formatBytes },
  { key: 'setAside', label: '', format: formatCount },
] as const

const { feed } = defineProps<{ feed?: FeedStatus }>()
const emit = defineEmits<{ edit: [] }>()
const { result: runs, failure } = useQuery(
  () => feed?.lastRun,
  (last) => (last ? api.feedRuns(feed!.id) : []),
)
const counts = computed(() =>
  COUNTS.filter(({ key }) => runs.value?.some((run) => run.counts[key] !== undefined)),
)
/** By a run's start. The newest is open until the user says otherwise. */
const opened = reactive(new Map<number, boolean>())
const isOpen = (run: FeedRun): boolean => opened.get(run.startedAt) ?? run === runs.value?.[0]

function summary({ state, summary, notices, failure }: FeedRun): string {
  if (state === 'interrupted')
    return 'Its process ended without warning. The counts are the last that it told.'
  return (
    summary ||
    (failure || notices.length > 0
      ? ''
      : state === 'running'
        ? 'Under way.'
        : 'It was stopped before its end.')
  )
}
</script>

<template>
  <StateMessage v-if="failure" title="The history did not load" :failure />
  <StateMessage v-else-if="!runs || (!runs.length && feed?.job)" title="Waiting for the run" />
  <StateMessage
    v-else-if="!runs.length"
    :icon="History"
    title="No runs yet"
    detail="Each run shows here with its counts and errors, also one made by sluice run."
  >
    <button class="button" @click="emit('edit')">Show the settings</button></StateMessage
  >
  <div v-else class="history">
    <table class="table" aria-label="Runs">
      <thead>
        <tr>
          <th>Started</th>
          <th>State</th>
          <th class="by">Started by</th>
          <th class="figures">Took</th>
          <th v-for="{ key, label } in counts" :key class="figures">
            {{ key === 'setAside' ? setAsideLabel(feed!.settings) : label }}
          </th>
        </tr>
      </thead>
      <tbody v-for="run in runs" :key="run.startedAt">
        <tr class="run" :class="{ open: isOpen(run) }" @click="opened.set(run.startedAt, !isOpen(run))">
          <td>
            <button class="start row" :aria-expanded="isOpen(run)">
              <component :is="isOpen(run) ? ChevronDown : ChevronRight" class="faint" />
              {{ formatMoment(run.startedAt) }}
            </button>
          </td>
          <td>
            <span class="row">
              <component :is="runLook(run).icon" :class="runLook(run).tone" />
              {{ runLook(run).label }}
            </span>
          </td>
          <td class="by muted">{{ STARTED_BY[run.startedBy] }}</td>
          <td class="figures">
            {{ run.state === 'running' ? '' : formatDuration((run.endedAt - run.startedAt) / 1000) }}
          </td>
          <td
            v-for="{ key, format } in counts"
            :key
            class="figures"
            :class="{ warning: key === 'setAside' && run.counts[key] }"
          >
            {{ run.counts[key] === undefined ? '' : format(run.counts[key]) }}
          </td>
        </tr>
        <tr v-if="isOpen(run)">
          <td class="details" :colspan="4 + counts.length">
            <div class="stack">
              <p v-if="summary(run)" class="muted selectable">{{ summary(run) }}</p>
              <FailureBox v-if="run.failure" :failure="run.failure" />
              <p v-if="run.noticesLeftOut" class="small muted">
                {{ counted(run.noticesLeftOut, 'earlier notice') }} not kept
              </p>
              <ul v-if="run.notices.length">
                <NoticeCard
                  v-for="(notice, index) in run.notices"
                  :key="index"
                  :notice="{ ...notice, choices: [] }"
                />
              </ul>
            </div>
          </td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
.history {
  flex: 1;
  padding: 6px 4px 16px 16px;
  overflow: auto;
}

.table .run > td {
  vertical-align: middle;
  white-space: nowrap;
}

.table .open > td {
  border-bottom: 0;
}

.start {
  gap: 4px;
  font-variant-numeric: tabular-nums;
}

.table .details {
  /* Its text wraps, and does not widen the columns. */
  max-width: 0;
  padding: 0 12px 12px 19px;

  :deep(.notice) {
    padding: 4px 0;
    border: 0;
  }
}

@container feeds (width < 860px) {
  .by {
    display: none;
  }
}
</style>

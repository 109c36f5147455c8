<script setup lang="ts">
import { computed, ref } from 'vue'
import { type BatchItem, hasWarnings, type Job } from '../../contract/jobs.ts'
import { api, desktop } from '../connection/client.ts'
import { unhurried, useQuery } from '../connection/use-query.ts'
import { useJobs } from '../jobs/jobs.ts'
import FailureText from '../ui/FailureText.vue'
import { formatCount } from '../ui/format.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import { useToasts } from '../ui/toasts.ts'
import VirtualList from '../ui/VirtualList.vue'
import { batchTally } from './batch-words.ts'
import QueueItem from './QueueItem.vue'

const PAGE = 100
const LINE_HEIGHT = 35
const MAX_LINES = 12

const { job } = defineProps<{ job: Job }>()
const emit = defineEmits<{ close: [] }>()
const jobs = useJobs()
const toasts = useToasts()
const running = computed(() => job.state === 'running')
const limit = ref(PAGE)

const { result: items, failure } = useQuery(
  () => job.batch,
  unhurried(() => api.batchItems(job.id)),
)

/** What needs a look comes first. */
function rank({ failure, conversion }: BatchItem): number {
  if (conversion) return hasWarnings(conversion) ? 1 : 2
  return failure ? 0 : 3
}
const entries = computed(() => [...(items.value ?? []).entries()])
const ordered = computed(() => entries.value.toSorted(([, a], [, b]) => rank(a) - rank(b)))
const written = computed(() => items.value?.find(({ conversion }) => conversion)?.path)

const cancel = (place: number): Promise<void> =>
  toasts.attempt('It was not cancelled', () => api.cancelBatchItem(job.id, place))
</script>

<template>
  <ModalDialog
    :title="job.title"
    :description="job.batch ? `${batchTally(job.batch)} · into ${job.batch.folder}` : 'Starting'"
    :width="820"
    @close="emit('close')"
  >
    <FailureText v-if="failure" :failure />
    <!-- Lines of one height, in one order, so that no Cancel moves under the pointer. -->
    <VirtualList
      v-else-if="running"
      v-slot="{ item: [place, item] }"
      :items="entries"
      :item-height="LINE_HEIGHT"
      :style="{ height: `${Math.min(entries.length, MAX_LINES) * LINE_HEIGHT}px` }"
    >
      <QueueItem :item :job="jobs.partOf(job)" brief @cancel="cancel(place)" />
    </VirtualList>
    <template v-else>
      <div><QueueItem v-for="[place, item] in ordered.slice(0, limit)" :key="place" :item /></div>
      <button v-if="ordered.length > limit" class="button" @click="limit += PAGE">
        Show more of the other {{ formatCount(ordered.length - limit) }}
      </button>
    </template>
    <template #actions>
      <button v-if="running" class="button" @click="jobs.cancel(job)">Cancel all</button>
      <button v-else-if="written" class="button" @click="desktop.call('showInFolder', written)">
        Show in folder
      </button>
      <button class="button" :class="{ primary: !running }" @click="emit('close')">
        {{ running ? 'Continue in the background' : 'Done' }}
      </button>
    </template>
  </ModalDialog>
</template>

<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue'
import { computed, shallowRef, useId, watch } from 'vue'
import { type Failure, toFailure } from '../../../contract/errors.ts'
import type { DownloadAccess, DumpJob, WikimediaSource } from '../../../contract/feeds/download.ts'
import { api } from '../../connection/client.ts'
import CheckList from '../../ui/CheckList.vue'
import { counted, formatBytes } from '../../ui/format.ts'
import FailureBox from '../FailureBox.vue'

const { access } = defineProps<{ access: DownloadAccess }>()
const source = defineModel<WikimediaSource>({ required: true })
const id = useId()

/** Neither part is set while it is under way. The server is asked only on request, never as an address is typed. */
const listing = shallowRef<{ jobs?: DumpJob[]; failure?: Failure }>()
const isListing = computed(() => listing.value && !listing.value.jobs && !listing.value.failure)
watch(
  () => source.value.url,
  () => (listing.value = undefined),
)

async function list(): Promise<void> {
  const own = (listing.value = {})
  const answer = await api.downloadJobs(source.value.url, access).then(
    (jobs) => ({ jobs }),
    (error) => ({ failure: toFailure(error) }),
  )
  if (listing.value !== own) return
  // A job that was chosen for another dump stays in sight, so that it can be unchosen.
  const known = 'jobs' in answer ? answer.jobs : undefined
  const strays = source.value.jobs
    .filter((name) => !known?.some((job) => job.name === name))
    .map((name) => ({ name, status: 'not in this dump', files: 0, bytes: 0 }))
  listing.value = known ? { jobs: [...strays, ...known] } : answer
}

const chosen = computed({
  get: () => new Set(listing.value?.jobs?.filter(({ name }) => source.value.jobs.includes(name))),
  set: (jobs) => (source.value.jobs = [...jobs].map(({ name }) => name).sort()),
})
const only = computed({
  get: () => source.value.only ?? '',
  set: (glob) => (source.value.only = glob || undefined),
})

const sizeWords = (jobs: DumpJob[]): string => {
  const sum = (key: 'files' | 'bytes'): number => jobs.reduce((total, job) => total + job[key], 0)
  return `${counted(sum('files'), 'file')} · ${formatBytes(sum('bytes'))}`
}
</script>

<template>
  <label :for="id"><span>Dump</span></label>
  <div class="row">
    <input
      :id
      v-model.trim="source.url"
      class="field grow"
      spellcheck="false"
      placeholder="https://dumps.wikimedia.org/simplewiki/20240801/"
      @keydown.enter="source.url && list()"
    />
    <button type="button" class="button" :disabled="!source.url || isListing" @click="list">
      <LoaderCircle v-if="isListing" class="spin" /> List jobs
    </button>
  </div>
  <p class="hint">A dated dump’s folder or dumpstatus.json, also on a mirror.</p>

  <span class="muted" :class="{ first: listing?.jobs }">Jobs</span>
  <FailureBox v-if="listing?.failure" :failure="listing.failure" />
  <template v-else-if="listing?.jobs">
    <CheckList v-slot="{ item }" v-model="chosen" :items="listing.jobs" noun="jobs">
      <span v-if="item.status === 'done'" :title="item.example">{{ sizeWords([item]) }}</span>
      <span v-else class="tag">{{ item.status }}</span>
    </CheckList>
    <p class="hint figures" role="status" aria-label="Size of the chosen jobs">
      {{ sizeWords([...chosen]) }} in the chosen jobs.
      <template v-if="[...chosen].some(({ status }) => status !== 'done')">
        Those that are not done are left to a later run.
      </template>
    </p>
  </template>
  <p v-else class="value" :class="{ muted: !source.jobs.length }">
    {{ source.jobs.join(', ') || 'List the jobs to choose from them.' }}
  </p>

  <label>
    <span>Only names like</span>
    <input
      v-model.trim="only"
      class="field"
      spellcheck="false"
      placeholder="All files, or a glob such as *-index*"
    />
  </label>
</template>

<style scoped>
.first {
  align-self: start;
  line-height: 28px;
}

.value {
  padding-block: 4px;
}
</style>

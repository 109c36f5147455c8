<script setup lang="ts">
import { Clock, Files, X } from '@lucide/vue'
import { computed, defineAsyncComponent } from 'vue'
import { useFeeds } from '../feeds/feeds.ts'
import { useMergeOffer } from '../opening/merge-offer.ts'
import MergeOfferRow from '../opening/MergeOfferRow.vue'
import { useOpening } from '../opening/opening.ts'
import { useReadQueue } from '../opening/read-queue.ts'
import { counted, fileName } from '../ui/format.ts'
import IconButton from '../ui/IconButton.vue'
import BatchRow from './BatchRow.vue'
import JobDialogs from './JobDialogs.vue'
import JobRow from './JobRow.vue'
import { useJobs } from './jobs.ts'
import { useUnfinished } from './unfinished.ts'
import UnfinishedRow from './UnfinishedRow.vue'

const FeedJobRow = defineAsyncComponent(() => import('../feeds/FeedJobRow.vue'))

const feeds = useFeeds()
const jobs = useJobs()
const mergeOffer = useMergeOffer()
const opening = useOpening()
const queue = useReadQueue()
const unfinished = useUnfinished()
const feedsByJob = computed(() => new Map(feeds.all.map((feed) => [feed.job?.id, feed])))
</script>

<template>
  <ul
    v-if="
      jobs.inTray.length ||
      unfinished.offered.length ||
      queue.waiting.length ||
      opening.leftovers.length ||
      mergeOffer.isShown
    "
    class="tray"
    aria-label="Jobs"
  >
    <template v-for="job in jobs.inTray.toReversed()" :key="job.id">
      <BatchRow v-if="job.batch && !job.failure" :job :status="job.batch" />
      <FeedJobRow v-else-if="feedsByJob.has(job.id)" :job :feed="feedsByJob.get(job.id)!" />
      <JobRow v-else :job />
    </template>
    <UnfinishedRow v-for="job in unfinished.offered" :key="job.id" :job />
    <li v-if="queue.waiting.length" class="row muted">
      <Clock />
      <span class="grow">{{ counted(queue.waiting.length, 'more file') }} waiting</span>
      <button class="button compact" @click="queue.waiting = []">Cancel these</button>
    </li>
    <li v-for="listing in opening.leftovers" :key="listing.path" class="row muted">
      <Files />
      <span class="cut grow"
        >{{ fileName(listing.path) }} also holds {{ counted(listing.members.length, 'other file') }}</span
      >
      <button class="button compact" @click="opening.settleLeftovers(listing, true)">Choose files…</button>
      <IconButton
        class="compact"
        :icon="X"
        label="Dismiss"
        @click="opening.settleLeftovers(listing, false)"
      />
    </li>
    <MergeOfferRow v-if="mergeOffer.isShown" />
  </ul>
  <JobDialogs />
</template>

<style scoped>
.tray {
  flex: none;
  max-height: 160px;
  overflow: auto;
  background: var(--panel);
}

:deep(.job-title) {
  flex: none;
  max-width: 22%;
  margin-right: 4px;
}

li {
  min-height: 38px;
  padding: 4px 12px 4px 16px;
  border-top: 1px solid var(--line);
}
</style>

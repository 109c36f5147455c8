<script setup lang="ts">
import { computed } from 'vue'
import { type FeedStatus, isCollector } from '../../contract/feeds/feed.ts'
import type { Job } from '../../contract/jobs.ts'
import JobProgress from '../jobs/JobProgress.vue'
import { useFeeds } from './feeds.ts'
import { feedLook, liveCounts } from './words.ts'

const { feed } = defineProps<{ job: Job; feed: FeedStatus }>()
const feeds = useFeeds()
const look = computed(() => feedLook(feed))
</script>

<template>
  <li class="row">
    <component :is="look.icon" :class="look.tone" />
    <button class="job-title cut" title="Show this feed" @click="feeds.show(feed.id)">
      <strong>{{ feed.name }}</strong>
    </button>
    <JobProgress v-if="job.progress && !isCollector(feed) && !feed.job?.isStopping" :job />
    <span v-else class="cut grow muted figures">{{ [look.label, ...liveCounts(feed)].join(' · ') }}</span>
    <button class="button compact" :disabled="feed.job?.isStopping" @click="feeds.stop(feed)">Stop</button>
  </li>
</template>

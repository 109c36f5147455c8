<script setup lang="ts">
import { computed } from 'vue'
import { useFeedDrafts } from './drafts.ts'
import FeedList from './FeedList.vue'
import FeedPane from './FeedPane.vue'
import { useFeeds } from './feeds.ts'
import NewFeed from './NewFeed.vue'

const drafts = useFeedDrafts()
const feeds = useFeeds()
const shown = computed(() => drafts.listed.find(({ id }) => id === feeds.shownId))
</script>

<template>
  <div class="feeds split">
    <FeedList v-if="drafts.listed.length" />
    <FeedPane v-if="shown" :key="shown.id" :feed="shown" />
    <NewFeed v-else />
  </div>
</template>

<style scoped>
.feeds {
  container: feeds / inline-size;
}
</style>

<script setup lang="ts">
import { Plus } from '@lucide/vue'
import { computed } from 'vue'
import { formatMoment } from '../ui/format.ts'
import { useFeedDrafts } from './drafts.ts'
import { useFeeds } from './feeds.ts'
import { KINDS } from './kinds.ts'
import { feedLook, liveCounts } from './words.ts'

const drafts = useFeedDrafts()
const feeds = useFeeds()

const items = computed(() =>
  drafts.listed.map(({ id, name, settings }) => {
    const saved = feeds.byId.get(id)
    const look = feedLook(saved)
    const { lastRun, job } = saved ?? {}
    const hasEnded = lastRun && lastRun.state !== 'running' && !job
    const details = hasEnded ? [formatMoment(lastRun.startedAt)] : saved ? liveCounts(saved) : []
    const state = [look.label, ...details].join(' · ')
    return { id, name, look, state, kind: KINDS[settings.kind], next: saved?.nextRunAt }
  }),
)
</script>

<template>
  <nav class="side" aria-label="Feeds">
    <header class="toolbar row">
      <h2 class="grow">Feeds</h2>
      <button class="button compact" @click="feeds.shownId = ''"><Plus /> New feed</button>
    </header>
    <ul>
      <li v-for="{ id, name, look, state, kind, next } in items" :key="id">
        <button
          class="entry"
          :aria-current="id === feeds.shownId"
          :title="kind.label"
          @click="feeds.shownId = id"
        >
          <component :is="kind.icon" class="faint" />
          <span class="cut">{{ name }}<template v-if="drafts.isUnsaved(id)"> •</template></span>
          <component :is="look.icon" :class="look.tone" />
          <span class="detail small muted">{{ state }}</span>
          <span v-if="next" class="detail small muted">Next · {{ formatMoment(next) }}</span>
        </button>
      </li>
    </ul>
  </nav>
</template>

<style scoped>
nav {
  width: 248px;
  border-right: 1px solid var(--line);

  @container feeds (width < 860px) {
    width: 204px;
  }
}

ul {
  padding: 6px;
  overflow: auto;
}

.entry {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr) auto;
  gap: 1px 8px;
  align-items: center;
  height: auto;
  padding-block: 7px;
}

.detail {
  grid-column: 2 / -1;
  font-weight: 400;
}
</style>

<script setup lang="ts">
import { CircleAlert } from '@lucide/vue'
import { TabsContent, TabsRoot } from 'reka-ui'
import { computed, ref } from 'vue'
import type { Feed } from '../../contract/feeds/feed.ts'
import FailureText from '../ui/FailureText.vue'
import SectionTabs from '../ui/SectionTabs.vue'
import { useFeedDrafts } from './drafts.ts'
import FeedHeader from './FeedHeader.vue'
import FeedPreview from './FeedPreview.vue'
import { useFeeds } from './feeds.ts'
import FeedSettings from './FeedSettings.vue'
import RunHistory from './RunHistory.vue'
import ScheduleForm from './ScheduleForm.vue'
import { feedLook, liveCounts } from './words.ts'
import './feeds.css'

const SECTIONS = { settings: 'Settings', preview: 'Preview', schedule: 'Schedule', history: 'History' }

const { feed } = defineProps<{ feed: Feed }>()
const drafts = useFeedDrafts()
const feeds = useFeeds()
const saved = computed(() => feeds.byId.get(feed.id))
const draft = computed(() => drafts.draftOf(feed))
const look = computed(() => feedLook(saved.value))
const refusal = computed(() => drafts.refusals.get(feed.id))
// A form may ask its server for tables, which neither starting the app nor adding a recipe should do.
const section = ref(drafts.isUnsaved(feed.id) ? 'settings' : 'history')
/** A form may keep some of what was typed to itself. */
const discards = ref(0)

function discard(): void {
  drafts.discard(feed.id)
  discards.value++
}
</script>

<template>
  <TabsRoot v-model="section" class="pane" activation-mode="manual">
    <FeedHeader :draft @started="section = 'history'" />
    <div class="sections toolbar row">
      <SectionTabs :sections="Object.entries(SECTIONS)" />
      <p class="state row grow muted figures">
        <component :is="look.icon" :class="look.tone" />
        <span role="status" aria-label="State of the feed" class="label">{{ look.label }}</span>
        <span v-if="saved && liveCounts(saved).length" class="cut">{{ liveCounts(saved).join(' · ') }}</span>
      </p>
    </div>

    <TabsContent :key="`${section} ${discards}`" :value="section" class="pane" tabindex="-1">
      <FeedSettings v-if="section === 'settings'" v-model="draft.settings" :feed="draft" />
      <FeedPreview v-else-if="section === 'preview'" :feed="draft" @edit="section = 'settings'" />
      <ScheduleForm v-else-if="section === 'schedule'" v-model="draft.schedule" :feed="draft" />
      <RunHistory v-else :feed="saved" @edit="section = 'settings'" />
    </TabsContent>

    <footer v-if="drafts.isUnsaved(feed.id)" class="row">
      <div v-if="refusal" class="row grow" role="alert">
        <CircleAlert class="danger" />
        <FailureText class="grow" :failure="refusal" />
      </div>
      <span v-else class="cut grow muted">{{
        saved ? 'Changes take effect when you save them.' : 'Running it saves it too.'
      }}</span>
      <button class="button" @click="discard">Discard</button>
      <button class="button" @click="drafts.save(feed.id)">Save</button>
    </footer>
  </TabsRoot>
</template>

<style scoped>
.sections {
  min-height: 36px;
}

.state {
  gap: 6px;
  justify-content: flex-end;
  overflow: clip;
}

.label {
  color: var(--text);
  white-space: nowrap;
}

footer {
  flex: none;
  padding: 8px 12px 8px 16px;
  border-top: 1px solid var(--line);
  background: var(--panel);
}
</style>

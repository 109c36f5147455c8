<script setup lang="ts">
import { computed } from 'vue'
import type { OpenedFeed } from '../../contract/feeds/api.ts'
import { scheduleWords } from '../../contract/feeds/schedule.ts'
import { api } from '../connection/client.ts'
import { fileName } from '../ui/format.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import { contentOf, useFeedDrafts } from './drafts.ts'
import { useFeeds } from './feeds.ts'
import { KINDS } from './kinds.ts'

const { opened } = defineProps<{ opened: OpenedFeed }>()
const emit = defineEmits<{ close: [] }>()
const drafts = useFeedDrafts()
const feeds = useFeeds()

const twin = drafts.listed.find(({ id }) => id === opened.feed.id)
const isKnown = twin && contentOf(twin) === contentOf(opened.feed)
const parts = computed(() => {
  const { feed, reach } = opened
  return Object.entries({
    [KINDS[feed.settings.kind].label]: [feed.name],
    Reads: reach.reads,
    Writes: reach.writes,
    Uses: reach.secrets.map(({ label }) => label),
    Schedule: feed.schedule ? [`${scheduleWords(feed.schedule)}. It is added paused.`] : [],
  }).filter(([, lines]) => lines.length > 0)
})

function show(id: string): void {
  feeds.show(id)
  emit('close')
}

/** A recipe never changes a feed that is there, nor takes over its state. */
async function add(): Promise<void> {
  const { feed } = opened
  const added = { ...feed, id: twin ? crypto.randomUUID() : feed.id, name: drafts.freeName(feed.name) }
  const isPaused = feed.schedule !== undefined
  if (await feeds.change(`${feed.name} was not added`, () => api.saveFeed(added, { isPaused })))
    show(added.id)
}
</script>

<template>
  <ModalDialog
    :title="`Recipe ${fileName(opened.path)}`"
    description="Adding it reaches nothing. It runs only when you run or resume it."
    :width="640"
    @close="emit('close')"
  >
    <section v-for="[title, lines] in parts" :key="title" :aria-label="title">
      <h3 class="caption">{{ title }}</h3>
      <p v-for="(line, index) in lines" :key="index" class="selectable">{{ line }}</p>
    </section>
    <p v-if="twin" class="muted">
      {{
        isKnown
          ? `You have this feed already, as ${twin.name}.`
          : `It differs from your feed ${twin.name}, which it was made from. That one stays as it is.`
      }}
    </p>
    <template #actions>
      <button class="button" @click="emit('close')">Cancel</button>
      <button v-if="isKnown" class="button primary" @click="show(opened.feed.id)">Show the feed</button>
      <button v-else class="button primary" @click="add">Add to feeds</button>
    </template>
  </ModalDialog>
</template>

<style scoped>
p {
  white-space: pre-wrap;
}
</style>

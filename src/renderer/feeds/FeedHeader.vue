<script setup lang="ts">
import { Copy, Ellipsis, FileJson, Pause, Pencil, Play, Square, Table2, Trash2 } from '@lucide/vue'
import { computed, ref, useTemplateRef } from 'vue'
import { type Feed, isCollector } from '../../contract/feeds/feed.ts'
import SaveDialog from '../checks/SaveDialog.vue'
import { api } from '../connection/client.ts'
import { useReading } from '../opening/reading.ts'
import { onCommands } from '../shell/commands.ts'
import ConfirmDialog from '../ui/ConfirmDialog.vue'
import IconButton from '../ui/IconButton.vue'
import { type MenuItem, usePopupMenu } from '../ui/popup-menu.ts'
import { useToasts } from '../ui/toasts.ts'
import { useFeedDrafts } from './drafts.ts'
import { useFeeds } from './feeds.ts'

const { draft } = defineProps<{ draft: Feed }>()
const emit = defineEmits<{ started: [] }>()
const drafts = useFeedDrafts()
const feeds = useFeeds()
const menu = usePopupMenu()
const reading = useReading()
const toasts = useToasts()
const nameField = useTemplateRef('nameField')
const dialog = ref<'remove' | 'recipe'>()

const saved = computed(() => feeds.byId.get(draft.id))
const canStop = computed(() => saved.value?.job || (saved.value?.isOn && !saved.value.isPaused))
const losses = computed(() =>
  [
    'Its history and its record of what it has taken are deleted.',
    saved.value?.hasDataset && 'So is its dataset, with every row in it.',
    isCollector(draft) && 'Events that it has not delivered yet are lost.',
    'What it wrote outside the workspace stays.',
  ].filter(Boolean),
)

async function rename(): Promise<void> {
  const name = nameField.value!.value.trim()
  if (name && name !== draft.name) await drafts.rename(draft, name)
  if (nameField.value) nameField.value.value = draft.name
}

async function run(): Promise<void> {
  const { id, name } = draft
  if ((await drafts.save(id)) && (await feeds.change(`${name} did not start`, () => api.runFeed(id))))
    emit('started')
}

async function openDataset(): Promise<void> {
  const source = await toasts.attempt('The dataset did not open', () => api.feedTable(draft.id))
  if (source) await reading.read(source, 'front')
}

async function remove(): Promise<void> {
  const { id, name } = draft
  if (!saved.value || (await feeds.change(`${name} was not removed`, () => api.removeFeed(id))))
    drafts.discard(id)
}

function showMenu(event: Event): void {
  const { id, name, settings } = draft
  const { isPaused, schedule, isOn } = saved.value ?? {}
  const pause: MenuItem = {
    label: isPaused ? 'Resume' : 'Pause',
    icon: isPaused ? Play : Pause,
    run: () => feeds.change('Nothing was changed', () => api.pauseFeed(id, !isPaused)),
  }
  menu.dropDown(
    event,
    [
      // The menu gives the focus back as it closes.
      { label: 'Rename', icon: Pencil, run: () => setTimeout(() => nameField.value?.select()) },
      { label: 'Duplicate', icon: Copy, run: () => drafts.add(`${name} copy`, settings) },
      ...(isPaused || schedule || isOn ? [pause] : []),
      { label: 'Save as recipe…', icon: FileJson, run: () => (dialog.value = 'recipe') },
    ],
    [{ label: 'Remove…', icon: Trash2, run: () => (saved.value ? (dialog.value = 'remove') : remove()) }],
  )
}

onCommands({ 'save-recipe': () => (dialog.value = 'recipe') })
</script>

<template>
  <header class="toolbar row">
    <input
      ref="nameField"
      v-memo="[draft.name]"
      class="name field inline grow"
      aria-label="Name of the feed"
      spellcheck="false"
      :value="draft.name"
      @change="rename"
      @keydown.enter="nameField?.blur()"
    />
    <button v-if="saved?.hasDataset" class="button" @click="openDataset"><Table2 /> Open dataset</button>
    <button
      v-if="saved && canStop"
      class="button"
      :disabled="saved.job?.isStopping"
      @click="feeds.stop(saved)"
    >
      <Square /> Stop
    </button>
    <button v-else class="button primary" :disabled="saved?.lastRun?.state === 'running'" @click="run">
      <Play /> {{ isCollector(draft) ? 'Start' : 'Run' }}
    </button>
    <IconButton :icon="Ellipsis" label="More about this feed" aria-haspopup="menu" @click="showMenu" />
  </header>

  <ConfirmDialog
    v-if="dialog === 'remove'"
    :title="`Remove ${draft.name}?`"
    :description="losses.join(' ')"
    action="Remove"
    @confirm="remove"
    @close="dialog = undefined"
  />
  <SaveDialog
    v-if="dialog === 'recipe'"
    title="Save as Recipe"
    description="A JSON file for sluice run, or for someone else to open."
    :stem="`${draft.name.replace(/[^\p{L}\p{N}]+/gu, '-').toLowerCase()}.recipe`"
    extension=".json"
    :write="(target) => api.saveFeedRecipe(target, draft)"
    @close="dialog = undefined"
  >
    <p class="muted">
      It holds no passwords or keys. On this computer, its runs go on from where the window’s left off, and
      show in this feed’s history.
    </p>
  </SaveDialog>
</template>

<style scoped>
header {
  padding-left: 7px;
}

.name {
  font-size: var(--large);
  font-weight: 600;
}
</style>

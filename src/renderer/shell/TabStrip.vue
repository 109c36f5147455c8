<script setup lang="ts">
import {
  BookOpen,
  Database,
  Layers,
  LoaderCircle,
  PanelLeft,
  Plus,
  SquareTerminal,
  Waypoints,
  X,
} from '@lucide/vue'
import { type Component, computed, useTemplateRef, watch } from 'vue'
import { useDatasets } from '../datasets/datasets.ts'
import { sourceLocation } from '../datasets/describe.ts'
import { FEEDS, HELP, SQL, useTabs } from '../datasets/tabs.ts'
import { useJobs } from '../jobs/jobs.ts'
import { useOpening } from '../opening/opening.ts'
import { fileName } from '../ui/format.ts'
import IconButton from '../ui/IconButton.vue'
import { runCommand } from './commands.ts'

const PAGE_ICONS = { store: Database, category: Layers }
const SCREEN_ICONS: Record<string, Component | undefined> = {
  [SQL]: SquareTerminal,
  [FEEDS]: Waypoints,
  [HELP]: BookOpen,
}

const datasets = useDatasets()
const jobs = useJobs()
const opening = useOpening()
const tabs = useTabs()
const strip = useTemplateRef('strip')
const shown = computed(() =>
  tabs.all.map((tab) => ({
    id: tab.id,
    icon: tab.page ? PAGE_ICONS[tab.page.kind] : SCREEN_ICONS[tab.id],
    source: tab.source,
    title: datasets.tabTitle(tab),
  })),
)

watch(
  () => tabs.activeId,
  () => strip.value?.querySelector('.active')?.scrollIntoView({ inline: 'nearest' }),
  { flush: 'post' },
)
</script>

<template>
  <div class="bar row">
    <IconButton :icon="PanelLeft" label="Show or hide the sidebar" @click="runCommand('toggle-sidebar')" />
    <nav
      ref="strip"
      aria-label="Open datasets"
      data-tab-strip
      @wheel.passive="strip?.scrollBy($event.deltaY, 0)"
    >
      <div
        v-for="{ id, icon, source, title } in shown"
        :key="id"
        class="tab row"
        :class="{ active: id === tabs.activeId }"
        @auxclick.middle="tabs.close(id)"
      >
        <LoaderCircle v-if="jobs.ingestOf(id)?.state === 'running'" class="spin accent" />
        <component :is="icon" v-else-if="icon" class="faint" />
        <button
          class="name cut"
          :title="sourceLocation(source)"
          :aria-current="id === tabs.activeId"
          @click="tabs.activeId = id"
        >
          {{ title }}
        </button>
        <IconButton
          class="close compact"
          :icon="X"
          :label="`Close ${title}`"
          tabindex="-1"
          @click="tabs.close(id)"
        />
      </div>
    </nav>
    <IconButton v-if="tabs.all.length" :icon="Plus" label="Open something else" @click="tabs.activeId = ''" />
    <span v-if="opening.looking.length" class="looking row muted" role="status">
      <LoaderCircle class="spin accent" />
      <span class="cut">Looking into {{ fileName(opening.looking[0]) }}</span>
    </span>
  </div>
</template>

<style scoped>
.bar {
  flex: none;
  gap: 5px;
  height: 38px;
  padding: 0 8px 0 5px;
  background: var(--panel);
  box-shadow: inset 0 -1px var(--line);
}

nav {
  display: flex;
  align-self: stretch;
  overflow-x: auto;
  scrollbar-width: none;
}

.tab {
  flex: 0 1 auto;
  gap: 6px;
  min-width: 112px;
  max-width: 260px;
  padding: 0 6px 0 12px;
  border-inline: 1px solid transparent;
  color: var(--muted);

  &:hover {
    color: var(--text);
  }

  &.active {
    border-color: var(--line);
    background: var(--surface);
    color: var(--text);
  }

  /* Around the whole tab, since the name's own ring would touch its letters. */
  &:has(.name:focus-visible) {
    border-radius: var(--radius);
    outline: 2px solid var(--accent);
    outline-offset: -3px;
  }

  &:not(.active, :hover) .close {
    opacity: 0;
  }
}

.name {
  flex: auto;
  align-self: stretch;
  outline: none;
  font-weight: 500;
}

.looking {
  animation: appear 0.3s 0.3s both;
}
</style>

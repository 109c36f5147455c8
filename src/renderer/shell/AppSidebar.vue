<script setup lang="ts">
import {
  ArrowRightLeft,
  BookOpen,
  CircleQuestionMark,
  Cloud,
  Database,
  File,
  FolderOpen,
  HardDrive,
  Keyboard,
  Monitor,
  Moon,
  Plus,
  Search,
  SquareTerminal,
  Sun,
  SunMoon,
  Waypoints,
} from '@lucide/vue'
import { computed } from 'vue'
import icon from '../../../resources/icon.svg'
import { useCatalog } from '../catalog/catalog.ts'
import StoreList from '../catalog/StoreList.vue'
import DatasetList from '../datasets/DatasetList.vue'
import { FEEDS, SQL, useTabs } from '../datasets/tabs.ts'
import { desktop } from '../connection/client.ts'
import { useFeeds } from '../feeds/feeds.ts'
import { useOpening } from '../opening/opening.ts'
import { formatBytes } from '../ui/format.ts'
import IconButton from '../ui/IconButton.vue'
import { type MenuItem, usePopupMenu } from '../ui/popup-menu.ts'
import ResizeHandle from '../ui/ResizeHandle.vue'
import { useUsage } from '../workspace/use-usage.ts'
import { keysOf, runCommand } from './commands.ts'
import { useLayout } from './layout.ts'

const { result: usage } = useUsage()
const catalog = useCatalog()
const feeds = useFeeds()
const layout = useLayout()
const menu = usePopupMenu()
const opening = useOpening()
const tabs = useTabs()
const failedFeeds = computed(() => feeds.all.filter(({ lastRun }) => lastRun?.failure).length)

const OPEN_ITEMS: MenuItem[] = [
  { label: 'Files…', icon: File, shortcut: keysOf('open-files'), run: () => opening.browse('files') },
  {
    label: 'Folder…',
    icon: FolderOpen,
    shortcut: keysOf('open-folder'),
    run: () => opening.browse('folder'),
  },
  { label: 'Add a store…', icon: Database, run: catalog.browse },
  { label: 'Add an S3 bucket…', icon: Cloud, run: () => (catalog.connecting = {}) },
]
const CONVERT_ITEMS: MenuItem[] = [
  {
    label: 'Convert many…',
    icon: ArrowRightLeft,
    shortcut: keysOf('convert-many'),
    run: () => runCommand('convert-many'),
  },
]
const HELP_ITEMS: MenuItem[] = [
  { label: 'Manual', icon: BookOpen, shortcut: keysOf('show-help'), run: () => runCommand('show-help') },
  {
    label: 'Keyboard shortcuts',
    icon: Keyboard,
    shortcut: keysOf('show-shortcuts'),
    run: () => runCommand('show-shortcuts'),
  },
]
const THEME_ITEMS: MenuItem[] = [
  { label: 'System', icon: Monitor, run: () => desktop.call('setTheme', 'system') },
  { label: 'Light', icon: Sun, run: () => desktop.call('setTheme', 'light') },
  { label: 'Dark', icon: Moon, run: () => desktop.call('setTheme', 'dark') },
]
</script>

<template>
  <aside class="side" :style="{ width: `${layout.sidebarWidth}px` }">
    <header class="row">
      <img :src="icon" alt="" width="20" height="20" draggable="false" />
      <strong class="grow">Sluice</strong>
      <button
        class="button compact"
        aria-haspopup="menu"
        @click="menu.dropDown($event, OPEN_ITEMS, CONVERT_ITEMS)"
      >
        <Plus /> Open
      </button>
    </header>
    <button
      class="screen entry row"
      title="Any command, dataset or column"
      @click="runCommand('show-palette')"
    >
      <Search class="faint" />
      <span class="grow">Find anything</span>
      <span class="small faint" aria-hidden="true">{{ keysOf('show-palette') }}</span>
    </button>
    <button
      class="screen entry row"
      :aria-current="tabs.activeId === SQL"
      title="Query any of the datasets"
      @click="tabs.showSql"
    >
      <SquareTerminal class="faint" />
      <span class="grow">SQL editor</span>
      <span class="small faint" aria-hidden="true">{{ keysOf('show-sql') }}</span>
    </button>
    <button
      class="screen entry row"
      :aria-current="tabs.activeId === FEEDS"
      title="Import, collect, download and deliver"
      @click="feeds.show()"
    >
      <Waypoints class="faint" />
      <span class="grow">Feeds</span>
      <span v-if="failedFeeds" class="small danger figures">{{ failedFeeds }} failed</span>
      <span v-else class="small faint" aria-hidden="true">{{ keysOf('show-feeds') }}</span>
    </button>
    <StoreList />
    <DatasetList />
    <footer class="row">
      <button
        class="button quiet compact figures"
        title="See and free the workspace's disk use"
        @click="layout.dialog = 'workspace'"
      >
        <HardDrive /> Workspace{{ usage ? ` · ${formatBytes(usage.bytes)}` : '' }}
      </button>
      <span class="grow" />
      <IconButton
        class="compact"
        :icon="CircleQuestionMark"
        label="Help"
        @click="menu.dropDown($event, HELP_ITEMS)"
      />
      <IconButton class="compact" :icon="SunMoon" label="Theme" @click="menu.dropDown($event, THEME_ITEMS)" />
    </footer>
    <ResizeHandle v-model="layout.sidebarWidth" :min="216" :max="420" />
  </aside>
</template>

<style scoped>
aside {
  border-right: 1px solid var(--line);
  background: var(--panel);
}

header {
  flex: none;
  height: 38px;
  padding: 0 10px 0 14px;
}

.screen {
  flex: none;
  width: auto;
  margin: 2px 6px 0;
}

footer {
  flex: none;
  gap: 2px;
  height: 32px;
  padding: 0 6px;
  border-top: 1px solid var(--line);
}
</style>

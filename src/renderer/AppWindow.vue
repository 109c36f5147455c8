<script setup lang="ts">
import { useTitle } from '@vueuse/core'
import { computed, defineAsyncComponent, watchEffect } from 'vue'
import { useCatalog } from './catalog/catalog.ts'
import BucketStoreDialog from './catalog/BucketStoreDialog.vue'
import RemoveStoreDialog from './catalog/RemoveStoreDialog.vue'
import { useClusters } from './cluster/clusters.ts'
import DatasetPane from './datasets/DatasetPane.vue'
import { useDatasets } from './datasets/datasets.ts'
import { COMPARISON, FEEDS, HELP, SQL, useTabs } from './datasets/tabs.ts'
import { desktop } from './connection/client.ts'
import { useConnection } from './connection/connection.ts'
import { useFeeds } from './feeds/feeds.ts'
import { useFollowing } from './feeds/use-following.ts'
import { useHelp } from './help/help.ts'
import JobTray from './jobs/JobTray.vue'
import { useActivity } from './jobs/use-activity.ts'
import DropOverlay from './opening/DropOverlay.vue'
import DumpPicker from './opening/DumpPicker.vue'
import MemberPicker from './opening/MemberPicker.vue'
import MisfitDialog from './opening/MisfitDialog.vue'
import { useOpening } from './opening/opening.ts'
import { useReading } from './opening/reading.ts'
import ReadingPane from './opening/ReadingPane.vue'
import WelcomePane from './opening/WelcomePane.vue'
import RecipeDialogs from './recipes/RecipeDialogs.vue'
import AppSidebar from './shell/AppSidebar.vue'
import CommandPalette from './shell/CommandPalette.vue'
import { offeredCommands, onCommands, runFromMenu } from './shell/commands.ts'
import { useLayout } from './shell/layout.ts'
import ShortcutsDialog from './shell/ShortcutsDialog.vue'
import TabStrip from './shell/TabStrip.vue'
import { useKeptFocus } from './ui/keep-focus.ts'
import PopupMenu from './ui/PopupMenu.vue'
import StateMessage from './ui/StateMessage.vue'
import ToastStack from './ui/ToastStack.vue'
import WorkspaceDialog from './workspace/WorkspaceDialog.vue'

const CatalogPane = defineAsyncComponent(() => import('./catalog/CatalogPane.vue'))
const ClusterDialog = defineAsyncComponent(() => import('./cluster/ClusterDialog.vue'))
const ComparisonPane = defineAsyncComponent(() => import('./reports/compare/ComparisonPane.vue'))
const FeedsPane = defineAsyncComponent(() => import('./feeds/FeedsPane.vue'))
const HelpPane = defineAsyncComponent(() => import('./help/HelpPane.vue'))
const SqlPane = defineAsyncComponent(() => import('./sql/SqlPane.vue'))

const catalog = useCatalog()
const clusters = useClusters()
const datasets = useDatasets()
const feeds = useFeeds()
const help = useHelp()
const layout = useLayout()
const opening = useOpening()
const reading = useReading()
const tabs = useTabs()

// Main sends these as soon as the connection says the page is ready.
desktop.on('command', runFromMenu)
desktop.on('openPaths', (paths) => void opening.openPaths(paths))
const connection = useConnection()

useActivity()
useFollowing()
useKeptFocus()

const dataset = computed(() => datasets.byId.get(tabs.activeId))
useTitle(() => (tabs.active ? `${datasets.tabTitle(tabs.active)} – Sluice` : 'Sluice'))

onCommands(() => ({
  'open-files': () => opening.browse('files'),
  'open-folder': () => opening.browse('folder'),
  'add-store': catalog.browse,
  'close-tab': tabs.active && (() => tabs.close(tabs.activeId)),
  'next-tab': tabs.all.length > 0 && (() => tabs.step(1)),
  'previous-tab': tabs.all.length > 0 && (() => tabs.step(-1)),
  'toggle-sidebar': () => (layout.sidebarOpen = !layout.sidebarOpen),
  'toggle-formatting': () => (layout.formatted = !layout.formatted),
  'compare-sites': tabs.showComparison,
  'show-sql': tabs.showSql,
  'show-feeds': () => feeds.show(),
  'show-workspace': () => (layout.dialog = 'workspace'),
  'show-clusters': () => (clusters.editing = { start: clusters.saved[0]?.cluster }),
  'show-shortcuts': () => (layout.dialog = 'shortcuts'),
  'show-palette': () => (layout.paletteOpen = !layout.paletteOpen),
  'show-help': help.showForScreen,
}))
watchEffect(() => desktop.call('offerCommands', offeredCommands.value))
</script>

<template>
  <div class="window split">
    <AppSidebar v-if="layout.sidebarOpen" />
    <main class="pane">
      <TabStrip />
      <HelpPane v-if="tabs.activeId === HELP" />
      <StateMessage v-else-if="!connection.ready" title="Opening the workspace" />
      <StateMessage
        v-else-if="connection.failure"
        title="The workspace did not open"
        :failure="connection.failure"
      />
      <WelcomePane v-else-if="!tabs.active" />
      <ComparisonPane v-else-if="tabs.activeId === COMPARISON" />
      <SqlPane v-else-if="tabs.activeId === SQL" />
      <FeedsPane v-else-if="tabs.activeId === FEEDS" />
      <CatalogPane
        v-else-if="tabs.active.page"
        :key="tabs.active.id"
        :tab="tabs.active"
        :page="tabs.active.page"
      />
      <DatasetPane v-else-if="dataset" :key="dataset.id" :dataset :tab="tabs.active" />
      <ReadingPane v-else :key="tabs.activeId" :tab="tabs.active" />
      <JobTray />
    </main>
  </div>

  <DumpPicker
    v-if="opening.foundDumps.length"
    :key="JSON.stringify(opening.foundDumps[0])"
    :dumps="opening.foundDumps[0]"
  />
  <MemberPicker
    v-else-if="opening.listings.length"
    :key="opening.listings[0].path"
    :listing="opening.listings[0]"
  />
  <MisfitDialog v-if="reading.questions.length" :question="reading.questions[0]" />
  <BucketStoreDialog v-if="catalog.connecting" :start="catalog.connecting.start" />
  <RemoveStoreDialog v-if="catalog.removing" :store="catalog.removing" />
  <WorkspaceDialog v-if="layout.dialog === 'workspace'" @close="layout.dialog = null" />
  <ShortcutsDialog v-if="layout.dialog === 'shortcuts'" @close="layout.dialog = null" />
  <RecipeDialogs />
  <ClusterDialog v-if="clusters.editing" />
  <CommandPalette v-if="layout.paletteOpen" @close="layout.paletteOpen = false" />
  <PopupMenu />
  <ToastStack />
  <DropOverlay />
</template>

<style scoped>
.window {
  height: 100%;
}
</style>

<script setup lang="ts">
import { FileDown } from '@lucide/vue'
import { computed, nextTick, useTemplateRef } from 'vue'
import { runCommand } from '../shell/commands.ts'
import IconButton from '../ui/IconButton.vue'
import SegmentedControl from '../ui/SegmentedControl.vue'
import FilterBar from '../view/FilterBar.vue'
import { useRowCount } from '../view/use-row-count.ts'
import { useView } from '../view/use-view.ts'
import ChartBuilder from './ChartBuilder.vue'
import DashboardGrid from './DashboardGrid.vue'
import { useDashboard } from './use-dashboard.ts'

const { columns, analysis } = useView()
const { summary } = useRowCount()
const { page, pinned } = useDashboard()
const grid = useTemplateRef('grid')

const pages = computed(() => ({
  chart: 'Chart',
  dashboard: pinned.value.length > 0 ? `Dashboard (${pinned.value.length})` : 'Dashboard',
}))
const likely = computed(
  () => columns.value.find(({ name }) => name === analysis.value?.chart?.x?.column) ?? columns.value.at(0),
)

async function reveal(id: string): Promise<void> {
  page.value = 'dashboard'
  await nextTick()
  grid.value?.reveal(id)
}
</script>

<template>
  <div class="bars">
    <FilterBar class="filtering" :likely />
    <div class="paging toolbar row">
      <span class="summary muted figures" role="status" aria-label="Rows shown">{{ summary }}</span>
      <SegmentedControl v-model="page" label="Page" :options="pages" />
      <IconButton
        :icon="FileDown"
        label="Export the dashboard as HTML"
        :disabled="pinned.length === 0"
        @click="runCommand('export-dashboard')"
      />
    </div>
  </div>
  <ChartBuilder v-if="page === 'chart'" @reveal="reveal" />
  <DashboardGrid v-else ref="grid" />
</template>

<style scoped>
/* In a narrow pane the filters get a line of their own, so that a brush's chip does not push its chart down. */
.bars {
  display: flex;
  flex: none;
  flex-wrap: wrap;
  container-type: inline-size;
}

.bars > .filtering {
  flex: 1;
}

.paging {
  align-items: flex-start;
  min-height: 0;
  padding: 8px 12px 8px 0;
}

.summary {
  padding-right: 4px;
  line-height: 28px;
  white-space: nowrap;
}

@container (width < 1000px) {
  .bars > .filtering {
    flex-basis: 100%;
  }

  .paging {
    flex: 1;
    order: -1;
    padding: 8px 12px 0;
    border-bottom: 0;
  }

  .segments {
    order: -1;
  }

  .summary {
    margin-left: auto;
  }
}
</style>

<script setup lang="ts">
import { ArrowRightLeft, DatabaseArrowUp, Lightbulb, Network, TriangleAlert, Workflow } from '@lucide/vue'
import { computed } from 'vue'
import { useClusters } from '../cluster/clusters.ts'
import { LOAD_LABEL, startDelivery } from '../feeds/deliver/start.ts'
import { runCommand } from '../shell/commands.ts'
import { useLayout } from '../shell/layout.ts'
import { counted, formatBytes, formatCount } from '../ui/format.ts'
import IconButton from '../ui/IconButton.vue'
import { shortcut } from '../ui/keys.ts'
import SectionTabs from '../ui/SectionTabs.vue'
import { useView } from '../view/use-view.ts'
import { hasReport } from './sites.ts'
import { SECTIONS, seesSteps } from './tabs.ts'

const { dataset, section, steps, shown, columns, hasSteps, total } = useView()
const clusters = useClusters()
const layout = useLayout()
const cluster = computed(() => dataset.value.source.cluster)
const sections = computed(() =>
  Object.entries(SECTIONS).filter(([value]) => value !== 'report' || hasReport(dataset.value)),
)
const warns = computed(() => dataset.value.notices.some(({ level }) => level === 'warning'))

const sizes = computed(() => {
  const { rows, columns: asRead, sourceBytes } = dataset.value
  if (seesSteps(section.value) && !shown.value) return []
  if (!seesSteps(section.value) || !hasSteps.value)
    return [counted(rows.kept, 'row'), counted(asRead.length, 'column'), formatBytes(sourceBytes)]
  const width = counted(columns.value.length, 'column')
  return total.rows.value === undefined ? [width] : [counted(total.rows.value, 'row'), width]
})
</script>

<template>
  <header class="toolbar row">
    <SectionTabs :sections />
    <p class="summary grow muted figures" role="status" aria-label="Size" :title="sizes.join(' · ')">
      <span v-for="(size, place) in sizes" :key="place">{{ place ? ` · ${size}` : size }}</span>
    </p>
    <button
      v-if="cluster"
      class="button quiet"
      :aria-label="`On the cluster ${clusters.nameOf(cluster)}`"
      :title="`Its rows are on the cluster ${cluster.url}, and its queries run there.`"
      @click="clusters.editing = { start: cluster }"
    >
      <Network class="accent" /> <span class="place words cut accent">{{ clusters.nameOf(cluster) }}</span>
    </button>
    <button
      v-if="dataset.rows.setAside"
      class="button quiet"
      :title="`${counted(dataset.rows.setAside, 'row')} set aside`"
      @click="layout.dialog = 'set-aside'"
    >
      <span class="warning figures">{{ formatCount(dataset.rows.setAside) }} set aside</span>
    </button>
    <button
      v-if="dataset.notices.length"
      class="button quiet"
      :title="counted(dataset.notices.length, 'notice')"
      @click="layout.dialog = 'notices'"
    >
      <TriangleAlert v-if="warns" class="warning" />
      <Lightbulb v-else />
      <span class="words">{{ counted(dataset.notices.length, 'notice') }}</span>
    </button>
    <button
      class="button quiet"
      aria-label="Steps"
      :title="shortcut('Steps (Mod+J)')"
      :aria-pressed="layout.stepsOpen && seesSteps(section)"
      @click="runCommand('toggle-steps')"
    >
      <Workflow /> <span class="words">Steps</span>
      <span v-if="steps.length" class="badge small figures">{{ steps.length }}</span>
    </button>
    <IconButton
      v-if="!cluster"
      class="load"
      :icon="DatabaseArrowUp"
      :label="LOAD_LABEL"
      @click="startDelivery(dataset, steps)"
    />
    <button class="convert button primary" title="Convert" @click="layout.dialog = 'convert'">
      <ArrowRightLeft /> <span class="label">Convert</span>
    </button>
  </header>
</template>

<style scoped>
header {
  container-type: inline-size;
  gap: 4px;
}

/* A figure that has no room wraps out of sight, since half of one would mislead. */
.summary {
  height: 1lh;
  padding: 0 6px;
  overflow: hidden;
  text-align: right;

  > span {
    display: inline-block;
    max-width: 100%;
    overflow: hidden;
    text-overflow: ellipsis;
    vertical-align: top;
    white-space: pre;
  }
}

.place {
  max-width: 110px;
}

.convert {
  margin-left: 4px;
}

.badge {
  min-width: 17px;
  padding: 0 4px;
  border-radius: 9px;
  background: var(--accent-soft);
  color: var(--accent);
  line-height: 17px;
  text-align: center;
}

/* A line parts the sections that see the steps' result from those about the dataset as read. */
header :deep([role='tab']:nth-child(5)) {
  position: relative;
  margin-left: 13px;

  &::before {
    position: absolute;
    inset: 14px auto 14px -7px;
    border-left: 1px solid var(--line-strong);
    content: '';
  }
}

/* Words that make room stay for screen readers. */
@container (width < 980px) {
  .words {
    position: absolute;
    opacity: 0;
    pointer-events: none;
  }
}

@container (width < 860px) {
  .summary {
    padding: 0;
    opacity: 0;
  }

  header :deep([role='tab']) {
    padding: 0 7px;
    background-size: calc(100% - 14px) 2px;
  }
}

@container (width < 760px) {
  /* The dataset's menu in the sidebar has it too. */
  header:has(.warning) .load {
    display: none;
  }

  header:has(span.warning) .label {
    position: absolute;
    opacity: 0;
    pointer-events: none;
  }
}
</style>

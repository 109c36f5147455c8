<script setup lang="ts">
import { ArrowRightLeft, Lightbulb, TriangleAlert } from '@lucide/vue'
import { TabsList, TabsTrigger } from 'reka-ui'
import { computed } from 'vue'
import type { Dataset } from '../../contract/dataset.ts'
import { useLayout } from '../shell/layout.ts'
import { formatBytes, formatCount, plural } from '../ui/format.ts'
import { hasReport } from './sites.ts'
import { SECTIONS } from './tabs.ts'

const { dataset } = defineProps<{ dataset: Dataset }>()
const layout = useLayout()
const sections = computed(() =>
  Object.entries(SECTIONS).filter(([value]) => value !== 'report' || hasReport(dataset)),
)
const warns = computed(() => dataset.notices.some(({ level }) => level === 'warning'))
</script>

<template>
  <header class="toolbar row">
    <TabsList class="sections" aria-label="Sections">
      <TabsTrigger v-for="[value, label] in sections" :key="value" class="section" :value>{{
        label
      }}</TabsTrigger>
    </TabsList>
    <p class="summary cut grow muted figures">
      {{ plural(dataset.rows.kept, 'row') }} · {{ plural(dataset.columns.length, 'column') }} ·
      {{ formatBytes(dataset.sourceBytes) }}
    </p>
    <button v-if="dataset.rows.setAside" class="button quiet" @click="layout.dialog = 'set-aside'">
      <span class="warning figures">{{ formatCount(dataset.rows.setAside) }} set aside</span>
    </button>
    <button v-if="dataset.notices.length" class="button quiet" @click="layout.dialog = 'notices'">
      <TriangleAlert v-if="warns" class="warning" />
      <Lightbulb v-else />
      {{ plural(dataset.notices.length, 'notice') }}
    </button>
    <button class="button primary" @click="layout.dialog = 'convert'"><ArrowRightLeft /> Convert</button>
  </header>
</template>

<style scoped>
header {
  padding-left: 6px;
}

.sections {
  display: flex;
  align-self: stretch;
}

.section {
  margin-bottom: -1px;
  padding: 0 10px;
  outline-offset: -6px;
  color: var(--muted);
  font-weight: 500;

  &:hover,
  &[data-state='active'] {
    color: var(--text);
  }

  &[data-state='active'] {
    background: linear-gradient(var(--accent) 0 0) bottom / calc(100% - 20px) 2px no-repeat;
  }
}

.summary {
  padding-right: 6px;
  text-align: right;
}
</style>

<script setup lang="ts">
import { ArrowRightLeft, Lightbulb, TriangleAlert } from '@lucide/vue'
import { computed } from 'vue'
import type { Dataset } from '../../contract/dataset.ts'
import { useLayout } from '../shell/layout.ts'
import { formatBytes, formatCount, plural } from '../ui/format.ts'
import SectionTabs from '../ui/SectionTabs.vue'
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
    <SectionTabs :sections />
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
.summary {
  padding-right: 6px;
  text-align: right;
}
</style>

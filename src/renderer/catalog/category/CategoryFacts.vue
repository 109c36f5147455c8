<script setup lang="ts">
import { computed } from 'vue'
import { type CategorySummary, type ProbedFacts, probedFacts } from '../../../contract/catalog.ts'
import { FORMAT_NAMES } from '../../datasets/describe.ts'
import { columnOptions } from '../../opening/reading.ts'
import { DELIMITERS } from '../../schema/choices.ts'
import { formatBytes, formatCount } from '../../ui/format.ts'
import type { Category } from './use-category.ts'

const { category, summary } = defineProps<{ category: Category; summary: CategorySummary }>()
const emit = defineEmits<{ showColumns: [] }>()
const { result: probe, loading, failure } = category.probe

const found = computed(() => (probe.value ? probedFacts(probe.value) : summary.probed))
const columns = computed(() =>
  failure.value
    ? undefined
    : found.value?.columns.filter((name) => !columnOptions(summary.settings.read, name).leaveOut),
)

function delimiterOf({ format, delimiter }: ProbedFacts): string {
  if (delimiter === undefined) return `None (${FORMAT_NAMES[format]})`
  return DELIMITERS.find(([character]) => character === delimiter)?.[1] ?? delimiter
}

const facts = computed(() => {
  const probed = (spell: (facts: ProbedFacts) => string | null): string | null =>
    found.value ? spell(found.value) : loading.value ? '…' : 'Unknown'
  return {
    Files: formatCount(summary.files),
    Size: formatBytes(summary.bytes),
    'First date': summary.first,
    'Last date': summary.last,
    'Dates in names': summary.datePattern,
    Compression: probed(({ compression }) => compression.join(' › ')),
    Delimiter: probed(delimiterOf),
    'Date column': probed(({ dateColumn }) => dateColumn),
    'Date format': probed(({ dateFormat }) => dateFormat),
    'Time zone': probed(({ dateColumn, timeZone }) => timeZone ?? (dateColumn && 'None, as written')),
  }
})
const names = computed(() => columns.value?.join(', '))
</script>

<template>
  <dl aria-label="Summary">
    <div v-for="(value, name) in facts" :key="name">
      <dt class="caption">{{ name }}</dt>
      <dd class="cut selectable" :class="{ faint: !value }" :aria-label="name" :title="value ?? ''">
        {{ value || 'None' }}
      </dd>
    </div>
    <div class="example">
      <dt class="caption">Example file</dt>
      <dd class="cut selectable" aria-label="Example file" :title="summary.example ?? ''">
        {{ summary.example ?? 'None' }}
      </dd>
    </div>
    <div class="columns">
      <dt class="caption">Columns</dt>
      <dd class="row" aria-label="Columns">
        <template v-if="columns">
          <button class="link" title="See and edit the columns" @click="emit('showColumns')">
            {{ formatCount(columns.length) }}
          </button>
          <span class="cut muted" :title="names">{{ names }}</span>
        </template>
        <button v-else-if="failure" class="cut danger opens" @click="emit('showColumns')">
          {{ failure.message }}
        </button>
        <template v-else>{{ loading ? '…' : 'Unknown' }}</template>
      </dd>
    </div>
  </dl>
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: repeat(3, minmax(0, 4fr)) minmax(0, 6fr) minmax(0, 4.5fr);
  gap: 8px 12px;
}

.example {
  grid-column: span 2;
}

.columns {
  grid-column: span 3;
}
</style>

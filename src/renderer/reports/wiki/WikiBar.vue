<script setup lang="ts">
import { computed } from 'vue'
import type { WikiFacts } from '../../../contract/dumps.ts'
import { WHOLE_WIKI, type WikiReport } from '../../../contract/wiki.ts'
import DatasetRunOn from '../../cluster/DatasetRunOn.vue'
import RemovableChip from '../../ui/RemovableChip.vue'
import PeriodPicker from '../PeriodPicker.vue'
import { useWiki } from './context.ts'

const { wiki, report } = defineProps<{ wiki: WikiFacts; report?: WikiReport; months: string[] }>()
const { scope, change, namespaceName } = useWiki()

/** Negative ones hold no pages. A dump may also use one that it does not declare. */
const namespaces = computed(() => {
  const used = report?.namespaces.map(({ namespace }) => namespace) ?? []
  const all = new Set([...Object.keys(wiki.namespaces).map(Number), ...used])
  return [...all].filter((namespace) => namespace >= 0).toSorted((a, b) => a - b)
})

function chooseNamespace({ target }: Event): void {
  const { value } = target as HTMLSelectElement
  change({ namespace: value ? Number(value) : null })
}
</script>

<template>
  <div class="report-bar toolbar row">
    <div class="row grow">
      <PeriodPicker :months :model-value="scope.period" @update:model-value="change({ period: $event })" />
      <select :value="scope.namespace ?? ''" class="field" aria-label="Namespace" @change="chooseNamespace">
        <option value="">All namespaces</option>
        <option v-for="namespace in namespaces" :key="namespace" :value="namespace">
          {{ namespaceName(namespace) }}
        </option>
      </select>
      <RemovableChip
        v-if="scope.namespace !== null"
        label="Chosen namespace"
        @remove="change({ namespace: null })"
      >
        <strong class="cut">{{ namespaceName(scope.namespace) }}</strong>
      </RemovableChip>
      <button
        v-if="scope.period || scope.namespace !== null"
        class="button quiet"
        @click="change(WHOLE_WIKI)"
      >
        Clear
      </button>
    </div>
    <DatasetRunOn />
  </div>
</template>

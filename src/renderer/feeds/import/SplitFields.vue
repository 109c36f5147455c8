<script setup lang="ts">
import {
  DEFAULT_READERS,
  MAX_READERS,
  type SourceColumn,
  type Split,
} from '../../../contract/feeds/import.ts'
import { SERVER_KINDS, type ServerKind } from '../../../contract/feeds/server.ts'
import OrderedColumnSelect from './OrderedColumnSelect.vue'

defineProps<{ kind: ServerKind; columns: SourceColumn[] }>()
const split = defineModel<Split>()
const valueOf = ({ target }: Event): string => (target as HTMLInputElement).value
</script>

<template>
  <label>
    <span>Split by</span>
    <OrderedColumnSelect
      :columns
      none="Nothing: one reader"
      :model-value="split?.column ?? ''"
      @update:model-value="
        split = $event ? { readers: DEFAULT_READERS, ...split, column: $event } : undefined
      "
    />
  </label>
  <template v-if="split">
    <label>
      <span>Readers</span>
      <input
        class="field"
        type="number"
        min="1"
        :max="MAX_READERS"
        :value="split.readers"
        @input="split = { ...split, readers: Number(valueOf($event)) }"
      />
    </label>
    <p v-if="kind === 'postgresql'" class="hint">All readers see the table as it was at one moment.</p>
    <p v-else class="hint">
      {{ SERVER_KINDS[kind] }} has no snapshot for readers to share, so split by a column that never changes.
    </p>
    <label>
      <span>Boundary query</span>
      <input
        class="field mono"
        spellcheck="false"
        placeholder="The lowest and the highest value"
        :value="split.boundaryQuery"
        @input="split = { ...split, boundaryQuery: valueOf($event) || undefined }"
      />
    </label>
    <p class="hint">Rows outside the bounds, and rows with no value, are read too.</p>
  </template>
</template>

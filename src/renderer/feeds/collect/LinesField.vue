<script setup lang="ts">
import type { LineFormat } from '../../../contract/feeds/collect.ts'
import SegmentedControl from '../../ui/SegmentedControl.vue'

const FORMATS = { text: 'Plain text', json: 'JSON', delimited: 'Delimited' }
const DELIMITERS = { ',': 'Comma', '\t': 'Tab', ';': 'Semicolon', '|': 'Bar', ' ': 'Space' }

const lines = defineModel<LineFormat>({ required: true })

function choose(as: LineFormat['as']): void {
  lines.value = as === 'delimited' ? { as, delimiter: ',', names: [] } : { as }
}

const namesIn = ({ target }: Event): string[] =>
  (target as HTMLInputElement).value
    .split(',')
    .map((name) => name.trim())
    .filter(Boolean)
</script>

<template>
  <span class="muted">Lines</span>
  <SegmentedControl :model-value="lines.as" label="Lines" :options="FORMATS" @update:model-value="choose" />
  <template v-if="lines.as === 'delimited'">
    <label>
      <span>Delimiter</span>
      <select v-model="lines.delimiter" class="field">
        <option v-for="(label, value) in DELIMITERS" :key="value" :value>{{ label }}</option>
      </select>
    </label>
    <label>
      <span>Column names</span>
      <input
        class="field"
        placeholder="time, user, amount"
        spellcheck="false"
        :value="lines.names.join(', ')"
        @change="lines.names = namesIn($event)"
      />
    </label>
  </template>
</template>

<script setup lang="ts">
import { computed } from 'vue'
import { OUTPUT_FORMATS, type OutputCodec, type OutputFormat } from '../../contract/recipe.ts'
import SegmentedControl from '../ui/SegmentedControl.vue'
import { suitsSpreadsheets, useConversion } from './conversion.ts'

const HINTS: Partial<Record<OutputFormat, string>> = {
  parquet: 'Typed and compact, for DuckDB, Polars, pandas and Spark.',
  csv: 'Comma-separated text, with a header line.',
  tsv: 'Tab-separated text, with a header line.',
  json: 'One array, with an object for each row.',
  jsonl: 'An object on each line, for tools that stream.',
}

const conversion = useConversion()
const codecs = computed(
  () =>
    Object.fromEntries(OUTPUT_FORMATS[conversion.format].codecs.map((codec) => [codec, codec])) as Record<
      OutputCodec,
      string
    >,
)
</script>

<template>
  <div class="options stack">
    <section class="stack">
      <h3>Format</h3>
      <select v-model="conversion.format" class="field" aria-label="Format">
        <option v-for="({ label }, value) in OUTPUT_FORMATS" :key="value" :value>{{ label }}</option>
      </select>
      <p class="small muted">{{ HINTS[conversion.format] }}</p>
    </section>
    <section class="stack">
      <h3>Compression</h3>
      <SegmentedControl
        v-model="conversion.codecs[conversion.format]"
        label="Compression"
        :options="codecs"
      />
    </section>
    <label v-if="suitsSpreadsheets(conversion.format)" class="row">
      <input v-model="conversion.forSpreadsheets" type="checkbox" />
      <span>
        For spreadsheets
        <span class="hint small muted"
          >Adds a byte-order mark, and an apostrophe before text that starts like a formula.</span
        >
      </span>
    </label>
  </div>
</template>

<style scoped>
.options {
  gap: 20px;
}

label {
  align-items: flex-start;
}

input {
  margin-top: 3px;
}

.hint {
  display: block;
}
</style>

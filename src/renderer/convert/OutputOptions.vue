<script setup lang="ts">
import { computed } from 'vue'
import { isDelimited, OUTPUT_FORMATS, type OutputCodec, type OutputFormat } from '../../contract/recipe.ts'
import SegmentedControl from '../ui/SegmentedControl.vue'
import CheckOption from './CheckOption.vue'
import { useConversion } from './conversion.ts'

const HINTS: Record<OutputFormat, string> = {
  parquet: 'Typed and compact, for DuckDB, Polars, pandas and Spark.',
  orc: 'Typed and compact, for Hive, Trino and Spark.',
  avro: 'Typed rows with their schema, for Kafka and Hadoop.',
  arrow: 'Typed columns that load at once. Also called Feather.',
  sequencefile: 'Keys and values, for Hadoop.',
  csv: 'Comma-separated text, with a header line.',
  tsv: 'Tab-separated text, with a header line.',
  json: 'One array, with an object for each row.',
  jsonl: 'An object on each line, for tools that stream.',
  xml: 'An element for each row, and one in it for each value.',
  xlsx: 'A workbook in which text stays text, and dates are dates.',
}
const FORMATS = Object.fromEntries(
  Object.entries(OUTPUT_FORMATS).map(([format, { label }]) => [format, label]),
) as Record<OutputFormat, string>

const conversion = useConversion()
const codecs = computed(() => {
  const named = OUTPUT_FORMATS[conversion.format].codecs.map((codec) => [
    codec,
    codec === 'none' ? 'None' : codec,
  ])
  return Object.fromEntries(named) as Record<OutputCodec, string>
})
</script>

<template>
  <div class="options stack">
    <section class="stack">
      <h3>Format</h3>
      <SegmentedControl v-model="conversion.format" class="formats" label="Format" :options="FORMATS" />
      <p class="small muted">{{ HINTS[conversion.format] }}</p>
    </section>
    <section v-if="Object.keys(codecs).length > 1" class="stack">
      <h3>Compression</h3>
      <SegmentedControl
        :key="conversion.format"
        v-model="conversion.codecs[conversion.format]"
        label="Compression"
        :options="codecs"
      />
    </section>
    <template v-if="isDelimited(conversion.format)"
      ><CheckOption
        v-model="conversion.forSpreadsheets"
        label="For spreadsheets"
        hint="Adds a byte-order mark, and an apostrophe before text that starts like a formula." />
      <CheckOption
        v-model="conversion.writesNa"
        label="Missing values as NA"
        hint="As R writes them. Otherwise the field is empty."
    /></template>
    <slot />
  </div>
</template>

<style scoped>
.options {
  gap: 16px;
  padding: 0 2px 2px;
  overflow: auto;
}

.formats {
  flex-wrap: wrap;
  row-gap: 2px;
}

/* The five binary formats fill the first row. */
.formats > :deep(label:nth-child(-n + 5)) {
  min-width: 17%;
}
</style>

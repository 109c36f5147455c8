<script setup lang="ts" generic="Given extends Sink">
import { computed } from 'vue'
import { newBucket } from '../../contract/feeds/bucket.ts'
import { newServer } from '../../contract/feeds/server.ts'
import type { Sink } from '../../contract/feeds/sink.ts'
import { type FormatChoice, OUTPUT_FORMATS, type OutputFormat } from '../../contract/recipe.ts'
import BucketField from '../s3/BucketField.vue'
import SegmentedControl from '../ui/SegmentedControl.vue'
import FolderField from './FolderField.vue'
import ServerField from './ServerField.vue'

const LABELS = { dataset: 'Dataset', folder: 'Folder', s3: 'S3', table: 'Database table' }
const PARQUET: FormatChoice = { format: 'parquet', codec: 'zstd' }

const { kinds } = defineProps<{ kinds: Given['to'][] }>()
const model = defineModel<Given>({ required: true })
const sink = computed<Sink>(() => model.value)
const options = computed(() => Object.fromEntries(kinds.map((to) => [to, LABELS[to]])) as typeof LABELS)

/** What was typed for one place is still there after a look at another. */
const drafts: Record<string, Sink> = {
  dataset: { to: 'dataset' },
  folder: { to: 'folder', path: '', ...PARQUET },
  s3: { to: 's3', bucket: newBucket(), ...PARQUET },
  table: { to: 'table', server: newServer(), table: { name: '' } },
}

function choose(to: string): void {
  drafts[sink.value.to] = sink.value
  model.value = drafts[to] as Given
}

function change(part: Partial<Sink>): void {
  model.value = { ...model.value, ...part }
}

const valueOf = ({ target }: Event): string => (target as HTMLInputElement).value
const setFormat = (format: OutputFormat): void => change({ format, codec: OUTPUT_FORMATS[format].codecs[0] })
</script>

<template>
  <template v-if="kinds.length > 1">
    <span class="muted">Write to</span>
    <SegmentedControl :model-value="sink.to" label="Write to" :options @update:model-value="choose" />
  </template>
  <p v-if="sink.to === 'dataset'" class="hint">
    Parquet parts in the workspace, which open as one table and follow each run.
  </p>
  <FolderField
    v-else-if="sink.to === 'folder'"
    :model-value="sink.path"
    label="Output folder"
    @update:model-value="change({ path: $event })"
  />
  <BucketField
    v-else-if="sink.to === 's3'"
    :model-value="sink.bucket"
    @update:model-value="change({ bucket: $event })"
  />
  <template v-else>
    <ServerField :model-value="sink.server" @update:model-value="change({ server: $event })" />
    <span class="muted">Table</span>
    <div class="row">
      <input
        class="field"
        aria-label="Output schema"
        placeholder="Default schema"
        :value="sink.table.schema"
        @input="change({ table: { ...sink.table, schema: valueOf($event) || undefined } })"
      />
      <input
        class="field grow"
        aria-label="Output table"
        placeholder="Name"
        :value="sink.table.name"
        @input="change({ table: { ...sink.table, name: valueOf($event) } })"
      />
    </div>
  </template>
  <template v-if="'format' in sink">
    <span class="muted">Format</span>
    <div class="row">
      <select
        class="field grow"
        aria-label="Output format"
        :value="sink.format"
        @change="setFormat(valueOf($event) as OutputFormat)"
      >
        <option v-for="({ label }, value) in OUTPUT_FORMATS" :key="value" :value>{{ label }}</option>
      </select>
      <select
        class="field grow"
        aria-label="Compression"
        :value="sink.codec"
        @change="change({ codec: valueOf($event) as FormatChoice['codec'] })"
      >
        <option v-for="value in OUTPUT_FORMATS[sink.format].codecs" :key="value" :value>
          {{ value === 'none' ? 'Uncompressed' : value }}
        </option>
      </select>
    </div>
  </template>
</template>

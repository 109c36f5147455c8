<script setup lang="ts">
import { computed } from 'vue'
import type { Layout } from '../../contract/dataset.ts'
import type { ReadOptions } from '../../contract/recipe.ts'
import { hasReadSettings, isExcel } from '../datasets/describe.ts'
import ChoiceField from './ChoiceField.vue'
import { DELIMITERS, ENCODINGS, JSON_PATHS, QUOTES } from './choices.ts'
import ReaderSchemaField from './ReaderSchemaField.vue'

const COUNTS = [
  ['skipLines', 'Lines to skip'],
  ['headerRows', 'Header rows'],
  ['skipRows', 'Skip first rows'],
  ['skipLastRows', 'Skip last rows'],
] as const

const { layout } = defineProps<{ layout: Layout }>()
const emit = defineEmits<{ change: [options: ReadOptions] }>()

const isJson = computed(() => layout.format === 'json')

const fields = computed(() => {
  if (isExcel(layout) || !hasReadSettings(layout)) return []
  const character = { pattern: '[ -~]', hint: 'One ASCII character' }
  const paths = [...new Set([layout.settings.recordPath ?? '', ...(layout.recordPaths ?? [])])]
  const isWiki = layout.settings.metadataOnly !== undefined
  const rowElements: [string, string][] = [['', 'Record']]
  if (isWiki) rowElements.push(['revision', 'revision'])
  const all = [
    { option: 'delimiter', label: 'Delimiter', choices: DELIMITERS, ...character },
    { option: 'quote', label: 'Quote', choices: QUOTES, ...character },
    {
      option: 'recordPath',
      label: 'Record path',
      choices: paths.map((path): [string, string] => [path, (isJson.value && JSON_PATHS.get(path)) || path]),
      pattern: String.raw`\S.*`,
      hint: isJson.value ? 'Keys, such as data/items' : 'Such as posts/row',
    },
    {
      option: 'rowElement',
      label: 'One row per',
      choices: rowElements,
      pattern: String.raw`\S+`,
      hint: 'A child, such as revision',
    },
    {
      option: 'encoding',
      label: 'Encoding',
      choices: ENCODINGS,
      pattern: String.raw`\S+`,
      hint: 'Such as iso-8859-7',
    },
  ] as const
  return all.flatMap(({ option, ...field }) => {
    const value = layout.settings[option]
    return value === undefined ? [] : { option, field: { ...field, value } }
  })
})

function changeCount(option: keyof ReadOptions, { target }: Event): void {
  const input = target as HTMLInputElement
  if (input.reportValidity()) emit('change', { [option]: input.valueAsNumber })
}
</script>

<template>
  <div class="form">
    <ChoiceField
      v-for="{ option, field } in fields"
      :key="option"
      v-bind="field"
      @change="emit('change', { [option]: $event })"
    />
    <label v-if="layout.settings.quote" title='Reads \" within quotes as a quote'>
      <span>Backslashes</span>
      <input
        class="tick"
        type="checkbox"
        :checked="Boolean(layout.settings.escape)"
        @change="emit('change', { escape: layout.settings.escape ? '' : '\\' })"
      />
    </label>
    <label
      v-if="layout.settings.metadataOnly !== undefined"
      title="Keeps the length of each text, and not the text"
    >
      <span>Metadata only</span>
      <input
        class="tick"
        type="checkbox"
        :checked="layout.settings.metadataOnly"
        @change="emit('change', { metadataOnly: !layout.settings.metadataOnly })"
      />
    </label>
    <label v-if="isJson || layout.format === 'xml'">
      <span>Inner parts</span>
      <select
        class="field"
        aria-label="Inner parts"
        :value="(layout.settings.nested ?? isJson) ? 'nested' : 'flat'"
        @change="emit('change', { nested: ($event.target as HTMLSelectElement).value === 'nested' })"
      >
        <option value="nested">Nested</option>
        <option value="flat">Flat columns</option>
      </select>
    </label>
    <ReaderSchemaField
      v-if="layout.format === 'avro'"
      :schema="layout.settings.readerSchema"
      @change="emit('change', { readerSchema: $event })"
    />
    <template v-if="layout.format === 'delimited'">
      <label v-for="[option, label] in COUNTS" :key="option">
        <span>{{ isExcel(layout) ? label.replace('Lines', 'Rows') : label }}</span>
        <input
          class="field figures"
          type="number"
          min="0"
          required
          :value="layout.settings[option] ?? 0"
          @change="changeCount(option, $event)"
        />
      </label>
    </template>
  </div>
</template>

<style scoped>
.tick {
  justify-self: start;
  margin-block: 6px;
}
</style>

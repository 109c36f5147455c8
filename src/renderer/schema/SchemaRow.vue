<script setup lang="ts">
import { SlidersHorizontal } from '@lucide/vue'
import { computed, ref, watch } from 'vue'
import { type Column, typeLabel } from '../../contract/columns.ts'
import type { Dataset } from '../../contract/dataset.ts'
import { type ColumnOptions, READ_AS } from '../../contract/recipe.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { columnOptions, useReading } from '../opening/reading.ts'
import IconButton from '../ui/IconButton.vue'
import PopoverPanel from '../ui/PopoverPanel.vue'
import TypeIcon from '../ui/TypeIcon.vue'
import { oneLine } from '../ui/values.ts'
import ColumnOptionsForm from './ColumnOptionsForm.vue'

const { dataset, column } = defineProps<{ dataset: Dataset; column: Column; editable: boolean }>()
const datasets = useDatasets()
const reading = useReading()
const showOptions = ref(false)
const options = computed(() => columnOptions(reading.optionsOf(dataset), column.sourceName))

function change(changed: ColumnOptions): void {
  showOptions.value = false
  void reading.change(dataset, { columns: { [column.sourceName]: changed } })
}

// A choice about one type's misfits does not carry over to another's.
const readAs = computed({
  get: () => options.value.readAs,
  set: (type) => change({ readAs: type, misfits: undefined }),
})

const name = ref(column.name)
const resetName = (): string => (name.value = column.name)
watch(() => column.name, resetName)

async function rename(): Promise<void> {
  // An emptied name goes back to the source's.
  const wanted = name.value.trim() || column.sourceName
  if (wanted !== column.name) await datasets.rename(dataset, column, wanted)
  resetName()
}
</script>

<template>
  <div class="schema-row" role="group" :aria-label="column.name">
    <div>
      <input
        v-model="name"
        class="name field inline"
        aria-label="Name"
        :title="column.name"
        @change="rename"
        @keydown.esc="resetName"
      />
      <p v-if="column.name !== column.sourceName" class="was cut small faint">was {{ column.sourceName }}</p>
    </div>
    <div class="type row">
      <TypeIcon :type="column.type" />
      <select
        v-model="readAs"
        class="field inline grow"
        :class="{ accent: readAs }"
        aria-label="Type"
        :disabled="!editable"
      >
        <option :value="undefined">{{ readAs ? 'Automatic' : typeLabel(column.type) }}</option>
        <optgroup label="Read as">
          <option v-for="(label, value) in READ_AS" :key="value" :value>{{ label }}</option>
        </optgroup>
      </select>
    </div>
    <div class="why">
      <p class="cut small muted" :title="column.reason">{{ column.reason }}</p>
      <p class="examples row">
        <span
          v-if="column.missingMarkers.length"
          class="markers tag cut"
          title="These spellings were read as missing"
        >
          {{ column.missingMarkers.join(', ') }} as missing
        </span>
        <span v-for="(example, index) in column.examples" :key="index" class="tag cut" :title="example">{{
          oneLine(example) || '“ ”'
        }}</span>
      </p>
    </div>
    <PopoverPanel v-if="editable" v-model:open="showOptions" align="end">
      <template #trigger><IconButton :icon="SlidersHorizontal" label="More options" /></template>
      <ColumnOptionsForm :reason="column.reason" :options @apply="change" />
    </PopoverPanel>
  </div>
</template>

<style scoped>
.schema-row {
  align-items: center;
  border-bottom: 1px solid var(--line-soft);
}

.name {
  width: 100%;
  font-weight: 600;
}

.was {
  margin-top: -3px;
  padding-left: 9px;
}

.type {
  position: relative;

  > svg {
    position: absolute;
    left: 8px;
    pointer-events: none;
  }

  > select {
    padding-left: 26px;
  }
}

/* Examples that do not fit wrap out of sight. */
.examples {
  flex-wrap: wrap;
  gap: 4px;
  height: 19px;
  margin-top: 3px;
  overflow: clip;

  > .tag {
    color: var(--text);
  }

  > .markers {
    background: var(--warning-soft);
    color: var(--warning);
  }
}
</style>

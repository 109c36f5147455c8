<script setup lang="ts">
import { SlidersHorizontal } from '@lucide/vue'
import { computed, ref, watch } from 'vue'
import { type Column, typeLabel } from '../../contract/columns.ts'
import { type ColumnOptions, READ_AS } from '../../contract/recipe.ts'
import IconButton from '../ui/IconButton.vue'
import PopoverPanel from '../ui/PopoverPanel.vue'
import TypeIcon from '../ui/TypeIcon.vue'
import { oneLine } from '../ui/values.ts'
import ColumnOptionsForm from './ColumnOptionsForm.vue'

/** Without `rename`, the column is not yet a dataset's: its name is fixed, and a change reads nothing. */
const { column, options, rename } = defineProps<{
  column: Column
  options: ColumnOptions
  editable: boolean
  rename?: (column: Column, name: string) => Promise<void>
}>()
const emit = defineEmits<{ change: [options: ColumnOptions] }>()
const showOptions = ref(false)

function change(changed: ColumnOptions): void {
  showOptions.value = false
  emit('change', changed)
}

// A choice about one type's misfits does not carry over to another's.
const readAs = computed({
  get: () => options.readAs,
  set: (type) => change({ readAs: type, misfits: undefined }),
})

const name = ref(column.name)
const resetName = (): string => (name.value = column.name)
watch(() => column.name, resetName)

async function commitName(): Promise<void> {
  // An emptied name goes back to the source's.
  const wanted = name.value.trim() || column.sourceName
  if (wanted !== column.name) await rename?.(column, wanted)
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
        :disabled="!rename"
        @change="commitName"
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
        :disabled="!editable || column.isAdded"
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
    <PopoverPanel v-if="editable && !column.isAdded" v-model:open="showOptions" align="end">
      <template #trigger><IconButton :icon="SlidersHorizontal" label="More options" /></template>
      <ColumnOptionsForm
        :action="rename ? 'Read again' : 'Save'"
        :reason="column.reason"
        :options
        @apply="change"
      />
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

<script setup lang="ts">
import { ChevronDown, X } from '@lucide/vue'
import { computed, ref } from 'vue'
import type { Column } from '../../contract/columns.ts'
import ColumnList from './ColumnList.vue'
import IconButton from './IconButton.vue'
import PopoverPanel from './PopoverPanel.vue'
import TypeIcon from './TypeIcon.vue'

/** With `none`, the choice may be left empty, and that is what it then reads. */
const { columns, none } = defineProps<{
  label: string
  columns: Column[]
  suits?: (column: Column) => boolean
  none?: string
}>()
const name = defineModel<string>()
const open = ref(false)
const column = computed(() => columns.find((each) => each.name === name.value))
const canClear = computed(() => Boolean(none && name.value))

function pick(picked: Column): void {
  name.value = picked.name
  open.value = false
}
</script>

<template>
  <div class="control grow">
    <PopoverPanel v-model:open="open" align="start">
      <template #trigger>
        <button
          type="button"
          class="field row"
          role="combobox"
          :aria-label="label"
          :title="name"
          :data-blank="!name && !none"
        >
          <TypeIcon v-if="column" :type="column.type" />
          <span class="cut grow" :class="{ faint: !name, danger: name && !column }">{{
            name || (none ?? 'Choose…')
          }}</span>
          <ChevronDown class="faint" :style="{ opacity: Number(!canClear) }" />
        </button>
      </template>
      <ColumnList :columns :suits :picked="new Map(column && [[column.name, '']])" @pick="pick" />
    </PopoverPanel>
    <IconButton
      v-if="canClear"
      class="compact clear"
      :icon="X"
      :label="`Clear ${label}`"
      @click.prevent="name = undefined"
    />
  </div>
</template>

<style scoped>
.control {
  position: relative;
}

.field {
  gap: 5px;
  width: 100%;
  padding-right: 5px;
}

.clear {
  position: absolute;
  top: 3px;
  right: 3px;
}
</style>

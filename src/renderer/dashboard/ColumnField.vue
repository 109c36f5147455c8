<script setup lang="ts">
import { X } from '@lucide/vue'
import { computed, ref } from 'vue'
import type { Column } from '../../contract/columns.ts'
import IconButton from '../ui/IconButton.vue'
import PopoverPanel from '../ui/PopoverPanel.vue'
import TypeIcon from '../ui/TypeIcon.vue'
import ColumnList from './ColumnList.vue'

/** `columns` are those that suit. */
const { columns } = defineProps<{ label: string; columns: Column[]; optional?: boolean }>()
const name = defineModel<string>()
const open = ref(false)
const column = computed(() => columns.find((each) => each.name === name.value))

function pick(picked: Column): void {
  name.value = picked.name
  open.value = false
}
</script>

<template>
  <div class="setting">
    <span>{{ label }}</span>
    <div class="control">
      <PopoverPanel v-model:open="open" align="start">
        <template #trigger>
          <button class="field row" :aria-label="label" :aria-description="name" :title="name">
            <TypeIcon v-if="column" :type="column.type" />
            <span v-if="name === undefined" class="faint">{{ optional ? 'None' : 'Choose…' }}</span>
            <span v-else class="cut" :class="{ danger: !column }">{{ name }}</span>
          </button>
        </template>
        <div class="choices pane">
          <ColumnList :columns :picked="new Map(column && [[column.name, '']])" @pick="pick" />
        </div>
      </PopoverPanel>
      <IconButton
        v-if="optional && name !== undefined"
        class="compact clear"
        :icon="X"
        :label="`Clear ${label}`"
        @click="name = undefined"
      />
    </div>
  </div>
</template>

<style scoped>
.control {
  position: relative;
}

.field {
  gap: 6px;
  width: 100%;

  .control:has(.clear) & {
    padding-right: 26px;
  }
}

.clear {
  position: absolute;
  top: 3px;
  right: 3px;
}

.choices {
  height: 288px;
  margin: -6px;
}
</style>

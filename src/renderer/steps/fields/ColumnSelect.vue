<script setup lang="ts">
import { ChevronDown } from '@lucide/vue'
import { computed, ref } from 'vue'
import PopoverPanel from '../../ui/PopoverPanel.vue'
import TypeIcon from '../../ui/TypeIcon.vue'
import type { Suits } from '../kinds.ts'
import ColumnOptions from './ColumnOptions.vue'
import { useColumns } from './context.ts'

/** With `none`, the choice may be left empty, and that is what it then reads. */
defineProps<{ label: string; suits?: Suits; none?: string }>()
const name = defineModel<string>()
const { byName } = useColumns()
const column = computed(() => byName.value.get(name.value ?? ''))
const open = ref(false)

function pick(picked: string): void {
  name.value = picked
  open.value = false
}
</script>

<template>
  <PopoverPanel v-model:open="open" align="end">
    <template #trigger>
      <button
        type="button"
        class="field row grow"
        role="combobox"
        :aria-label="label"
        :title="name"
        :data-blank="!name && !none"
      >
        <TypeIcon v-if="column" :type="column.type" />
        <span class="cut grow" :class="{ faint: !name, danger: name && !column }">{{
          name || (none ?? 'Choose…')
        }}</span>
        <ChevronDown class="faint" />
      </button>
    </template>
    <ColumnOptions :chosen="name ? [name] : []" :suits @pick="pick">
      <button v-if="none && name" class="button" @click="pick('')">{{ none }}</button>
    </ColumnOptions>
  </PopoverPanel>
</template>

<style scoped>
.field {
  gap: 5px;
  padding-right: 5px;
}
</style>

<script setup lang="ts" generic="Item">
import { Plus, X } from '@lucide/vue'
import { nextTick, useTemplateRef } from 'vue'
import IconButton from './IconButton.vue'

/** Rows of fields that can be added to and taken from. Each is named by `noun` and its number. */
const { make, least = 0 } = defineProps<{ noun: string; make: () => Item; least?: number }>()
const items = defineModel<Item[]>({ default: () => [] })
const root = useTemplateRef('root')

async function add(): Promise<void> {
  items.value = [...items.value, make()]
  await nextTick()
  root.value?.querySelector<HTMLElement>(':scope > .line:last-of-type :is(input, select, button)')?.focus()
}
</script>

<template>
  <div ref="root" class="rows stack">
    <div
      v-for="(item, index) in items"
      :key="index"
      class="line row"
      role="group"
      :aria-label="`${noun} ${index + 1}`"
    >
      <slot :item :index />
      <IconButton
        v-if="items.length > least"
        class="compact"
        :icon="X"
        :label="`Remove ${noun.toLowerCase()} ${index + 1}`"
        @click="items = items.toSpliced(index, 1)"
      />
    </div>
    <button type="button" class="add link row small" @click="add">
      <Plus /> Add {{ noun.toLowerCase() }}
    </button>
  </div>
</template>

<style scoped>
.rows {
  gap: 6px;
}

.line {
  gap: 4px;
  align-items: flex-start;

  > .button {
    margin-top: 3px;
  }
}

.add {
  gap: 3px;
  align-self: flex-start;

  > svg {
    width: 13px;
  }
}
</style>

<script setup lang="ts">
import { computed } from 'vue'
import RemovableChip from '../ui/RemovableChip.vue'

/** A list of columns, in the order in which they were added. */
const { names, chosen } = defineProps<{ label: string; names: string[]; chosen: string[]; none: string }>()
const emit = defineEmits<{ add: [name: string]; remove: [name: string] }>()
const others = computed(() => names.filter((name) => !chosen.includes(name)))

function add({ target }: Event): void {
  const select = target as HTMLSelectElement
  emit('add', others.value[select.selectedIndex - 1])
  select.selectedIndex = 0
}
</script>

<template>
  <span class="muted">{{ label }}</span>
  <div class="chips row">
    <RemovableChip
      v-for="name in chosen"
      :key="name"
      :label="`${label} ${name}`"
      @remove="emit('remove', name)"
    >
      <span class="cut">{{ name }}</span>
      <slot :column="name" />
    </RemovableChip>
    <select class="field grow" :aria-label="label" @change="add">
      <option>{{ chosen.length ? 'Then by…' : none }}</option>
      <option v-for="name in others" :key="name">{{ name }}</option>
    </select>
  </div>
</template>

<style scoped>
.chips {
  flex-wrap: wrap;
  gap: 4px;
}

select {
  flex-basis: 90px;
}
</style>

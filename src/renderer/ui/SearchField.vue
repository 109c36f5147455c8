<script setup lang="ts">
import { Search } from '@lucide/vue'
import { type InputHTMLAttributes, useTemplateRef } from 'vue'

defineProps<{ label: string; inputAttributes?: InputHTMLAttributes }>()
const model = defineModel<string>({ required: true })
const input = useTemplateRef('input')

function clear(event: KeyboardEvent): void {
  // The first Escape empties the field, and only the next closes a dialog around it.
  if (model.value) event.stopPropagation()
  model.value = ''
}

defineExpose({ focus: () => input.value?.select() })
</script>

<template>
  <div class="search row">
    <Search class="faint" />
    <input
      ref="input"
      v-model="model"
      v-bind="inputAttributes"
      class="field grow"
      type="text"
      role="searchbox"
      :aria-label="label"
      :placeholder="label"
      @keydown.esc="clear"
    />
  </div>
</template>

<style scoped>
.search {
  position: relative;
}

svg {
  position: absolute;
  left: 8px;
  pointer-events: none;
}

input {
  padding-left: 28px;
}
</style>

<script setup lang="ts">
import { type Component, ref, watch } from 'vue'
import PopoverPanel from '../../ui/PopoverPanel.vue'

/** A button with a form behind it. `start` is the moment to fill in its draft. */
defineProps<{ icon: Component; label: string; compact?: boolean }>()
const emit = defineEmits<{ start: []; apply: [] }>()
const open = ref(false)
watch(open, (isOpen) => isOpen && emit('start'))

function submit(): void {
  emit('apply')
  open.value = false
}
</script>

<template>
  <PopoverPanel v-model:open="open" align="start">
    <template #trigger>
      <button class="button quiet" :class="{ compact }"><component :is="icon" /> {{ label }}</button>
    </template>
    <form class="form" :aria-label="label" @submit.prevent="submit">
      <slot />
      <div class="foot row">
        <span class="grow"><slot name="foot" /></span>
        <button class="button primary">Apply</button>
      </div>
    </form>
  </PopoverPanel>
</template>

<style scoped>
.foot {
  grid-column: 1 / -1;
}
</style>

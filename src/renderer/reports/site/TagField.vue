<script setup lang="ts">
import { ref, useId } from 'vue'

/** Suggests the most used tags, and takes any other. */
defineProps<{ label: string; tags: { tag: string }[] }>()
const emit = defineEmits<{ add: [tag: string] }>()
const list = useId()
const typed = ref('')

function add(): void {
  if (typed.value.trim()) emit('add', typed.value.trim())
  typed.value = ''
}

/** A suggestion that is picked replaces the text, and needs no Enter. */
function onInput(event: Event): void {
  if (!(event instanceof InputEvent) || event.inputType === 'insertReplacementText') add()
}
</script>

<template>
  <form @submit.prevent="add">
    <input v-model="typed" class="field" :list :aria-label="label" :placeholder="label" @input="onInput" />
    <datalist :id="list">
      <option v-for="({ tag }, index) in tags" :key="index" :value="tag" />
    </datalist>
  </form>
</template>

<style scoped>
input {
  width: 140px;
}
</style>

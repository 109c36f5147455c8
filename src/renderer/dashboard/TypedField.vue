<script setup lang="ts" generic="Value">
import { ref, watch } from 'vue'

/** A setting that is typed. `parse` gives undefined for what breaks the `rule`, and an empty field leaves it out. */
const { text, parse } = defineProps<{
  label: string
  text: string
  placeholder: string
  rule: string
  parse(text: string): Value | undefined
}>()
const emit = defineEmits<{ change: [value?: Value] }>()
const typed = ref(text)
const isWrong = ref(false)

function reset(): void {
  ;[typed.value, isWrong.value] = [text, false]
}
watch(() => text, reset)

function apply(): void {
  const trimmed = typed.value.trim()
  const value = trimmed ? parse(trimmed) : undefined
  isWrong.value = trimmed !== '' && value === undefined
  if (!isWrong.value) emit('change', value)
}
</script>

<template>
  <label class="setting">
    <span>{{ label }}</span>
    <input
      v-model="typed"
      class="field figures"
      :aria-label="label"
      :aria-invalid="isWrong"
      :placeholder
      :title="rule"
      @change="apply"
      @keydown.esc="reset"
    />
    <small v-if="isWrong" class="small danger" role="alert">{{ rule }}</small>
  </label>
</template>

<style scoped>
[aria-invalid='true'] {
  border-color: var(--danger);
}

small {
  grid-column: -2;
}
</style>

<script setup lang="ts">
import { computed, nextTick, ref, useTemplateRef } from 'vue'

const OTHER = -1

/** A list of the usual values, where any other can be typed. */
const { value, choices } = defineProps<{
  label: string
  value: string
  choices: [value: string, name: string][]
  pattern: string
  hint: string
}>()
const emit = defineEmits<{ change: [value: string] }>()

const typing = ref(false)
const input = useTemplateRef('input')
const listed = computed(() =>
  choices.some(([choice]) => choice === value) ? choices : [...choices, [value, value]],
)

const picked = computed({
  get: () => listed.value.findIndex(([choice]) => choice === value),
  set(index) {
    typing.value = index === OTHER
    if (typing.value) void nextTick(() => input.value?.focus())
    else emit('change', listed.value[index][0])
  },
})

function finish(): void {
  const field = input.value
  if (!typing.value || !field?.reportValidity()) return
  typing.value = false
  if (field.value) emit('change', field.value)
}
</script>

<template>
  <label>
    <span>{{ label }}</span>
    <input
      v-if="typing"
      ref="input"
      class="field"
      :pattern
      :title="hint"
      :placeholder="hint"
      @keydown.enter="finish"
      @keydown.esc="typing = false"
      @blur="finish"
    />
    <select v-else v-model="picked" class="field" :aria-label="label">
      <option v-for="([choice, name], index) in listed" :key="choice" :value="index">{{ name }}</option>
      <option :value="OTHER">Other…</option>
    </select>
  </label>
</template>

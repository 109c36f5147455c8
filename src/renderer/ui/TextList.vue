<script setup lang="ts">
import type { InputHTMLAttributes } from 'vue'
import RowList from './RowList.vue'

/** Takes two cells of a `.form`. */
const { make = () => '' } = defineProps<{
  label: string
  noun: string
  make?: () => string
  inputAttributes?: InputHTMLAttributes
}>()
const texts = defineModel<string[]>({ default: () => [] })
</script>

<template>
  <span class="label muted" :class="{ first: texts.length }">{{ label }}</span>
  <RowList v-slot="{ item, index }" v-model="texts" class="texts" :noun :make>
    <input
      class="field grow"
      v-bind="inputAttributes"
      :aria-label="`${noun} ${index + 1}`"
      :value="item"
      @input="texts = texts.with(index, ($event.target as HTMLInputElement).value)"
    />
  </RowList>
</template>

<style scoped>
.first {
  align-self: start;
  line-height: 28px;
}

.texts {
  max-height: 240px;
  overflow: auto;
}
</style>

<script setup lang="ts" generic="Value extends string">
import { useId } from 'vue'

defineProps<{ label: string; options: Record<Value, string> }>()
const model = defineModel<Value>({ required: true })
const name = useId()
</script>

<template>
  <div class="segments" role="radiogroup" :aria-label="label">
    <label v-for="(text, value) in options" :key="value">
      <input v-model="model" type="radio" :name :value />
      {{ text }}
    </label>
  </div>
</template>

<style scoped>
.segments {
  display: flex;
  flex: none;
  padding: 2px;
  border-radius: 7px;
  background: var(--hover);
}

label {
  position: relative;
  flex: auto;
  padding: 0 10px;
  border-radius: 5px;
  color: var(--muted);
  font-weight: 500;
  line-height: 24px;
  text-align: center;
  white-space: nowrap;

  &:has(:checked) {
    background: light-dark(var(--raised), var(--line-strong));
    box-shadow: 0 1px 2px #00000026;
    color: var(--text);
  }

  &:has(:focus-visible) {
    outline: 2px solid var(--accent);
  }
}

input {
  position: absolute;
  inset: 0;
  width: 100%;
  height: 100%;
  opacity: 0;
}
</style>

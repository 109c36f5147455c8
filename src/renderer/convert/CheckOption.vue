<script setup lang="ts">
import { useId } from 'vue'

defineProps<{ label: string; hint: string }>()
const model = defineModel<boolean>()
const hintId = useId()
</script>

<template>
  <label class="row">
    <input v-model="model" type="checkbox" :aria-label="label" :aria-describedby="hintId" />
    <span>
      {{ label }}
      <span :id="hintId" class="hint small muted">{{ hint }}</span>
    </span>
  </label>
</template>

<style scoped>
label {
  align-items: flex-start;
}

input {
  margin-top: 3px;
}

.hint {
  display: block;
}
</style>

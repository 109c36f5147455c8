<script setup lang="ts">
import { useId } from 'vue'

defineProps<{ label: string; unit: string }>()
const value = defineModel<number>({ required: true })
const id = useId()
</script>

<template>
  <label :for="id"
    ><span>{{ label }}</span></label
  >
  <div class="row">
    <input :id v-model.number="value" class="field" type="number" min="0" />
    <span class="muted">{{ unit }}</span>
  </div>
</template>

<style scoped>
input {
  flex: none;
  width: 104px;
  font-variant-numeric: tabular-nums;
  text-align: right;
}
</style>

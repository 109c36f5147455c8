<script setup lang="ts">
import { ref } from 'vue'
import { UNIT_SECONDS } from './waits.ts'

const seconds = defineModel<number>({ required: true })
const unit = ref(
  Object.values(UNIT_SECONDS).findLast((size) => seconds.value % size === 0) ?? UNIT_SECONDS.minute,
)
const amount = ref<number | ''>(Number((seconds.value / unit.value).toFixed(2)))

function commit({ currentTarget }: Event): void {
  if ((currentTarget as HTMLFormElement).reportValidity())
    seconds.value = Math.max(Math.round(Number(amount.value) * unit.value), 1)
}
</script>

<template>
  <form class="row" @change="commit" @submit.prevent="commit">
    <input
      v-model="amount"
      class="field figures"
      type="number"
      min="0.01"
      max="9999"
      step="any"
      required
      aria-label="Time to answer"
    />
    <select v-model="unit" class="field" aria-label="Unit of time">
      <option v-for="(size, name) in UNIT_SECONDS" :key="name" :value="size">
        {{ name }}{{ amount === 1 ? '' : 's' }}
      </option>
    </select>
  </form>
</template>

<style scoped>
form {
  gap: 4px;
}

.field {
  height: 24px;
}

input {
  width: 64px;
}
</style>

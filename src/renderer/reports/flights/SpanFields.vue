<script setup lang="ts">
import { ref, watch } from 'vue'
import type { DaySpan } from '../../../contract/flights.ts'
import { parseSpan, spellSpan } from '../../../contract/flights/comparison.ts'

/** `spans` are those compared now, and `isChosen` tells that the user chose them. */
const { spans } = defineProps<{ spans?: DaySpan[]; isChosen: boolean }>()
const emit = defineEmits<{ choose: [spans: [DaySpan, DaySpan] | null] }>()
const typed = ref(['', ''])
const isWrong = ref(false)
watch(
  () => spans?.map(spellSpan).join(),
  () => ([typed.value, isWrong.value] = [spans?.map(spellSpan) ?? typed.value, false]),
  { immediate: true },
)

function apply(): void {
  const [a, b] = typed.value.map(parseSpan)
  isWrong.value = !a || !b
  if (a && b) emit('choose', [a, b])
}
</script>

<template>
  <form class="row" aria-label="Periods to compare" @submit.prevent="apply">
    <label v-for="(side, index) in ['A', 'B']" :key="side" class="row grow muted">
      {{ side }}
      <input
        v-model="typed[index]"
        class="field grow"
        :aria-label="`Period ${side}`"
        placeholder="2001-09 or 2001..2003"
      />
    </label>
    <button class="button">Compare</button>
    <button v-if="isChosen" type="button" class="button quiet" @click="emit('choose', null)">Reset</button>
  </form>
  <p v-if="isWrong" class="small danger" role="alert">
    A period is a year, a month or a day, or two of those with the earlier first: 2001, 2001-09 or
    2001-09-11..2001-09-30.
  </p>
</template>

<style scoped>
form {
  flex-wrap: wrap;
}

label {
  flex-basis: 150px;
}

input {
  width: 0;
  color: var(--text);
}
</style>

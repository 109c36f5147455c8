<script setup lang="ts">
import { computed } from 'vue'
import type { Filter } from '../../contract/view.ts'
import { formatCount, formatShare } from '../ui/format.ts'
import type { Bar } from './bars.ts'

const { bars, rows } = defineProps<{ bars: Bar[]; rows: number; pick?: (filter?: Filter) => void }>()

/** Rare values get short bars, even when none is more common. */
const fullBar = computed(() => Math.max(bars[0].count, rows / 25))
</script>

<template>
  <ul aria-label="Most common values">
    <li v-for="(bar, index) in bars" :key="index">
      <button
        class="row"
        :disabled="!pick || !bar.filter"
        :title="bar.description"
        @click="pick?.(bar.filter)"
      >
        <span class="value cut grow" :style="{ '--share': `${(100 * bar.count) / fullBar}%` }">{{
          bar.label
        }}</span>
        <span class="count figures">{{ formatCount(bar.count) }}</span>
        <span class="share small muted figures">{{ formatShare(bar.count, rows) }}</span>
      </button>
    </li>
  </ul>
</template>

<style scoped>
ul {
  display: grid;
  grid-template-columns: minmax(0, 1fr) auto auto;
  gap: 3px 10px;
}

li,
button {
  display: grid;
  grid-column: 1 / -1;
  grid-template-columns: subgrid;
  column-gap: 10px;
}

button {
  border-radius: 4px;
  opacity: 1;

  &:enabled {
    cursor: pointer;
  }

  &:enabled:hover {
    background: var(--hover);
  }
}

.value {
  padding: 0 8px;
  border-radius: 4px;
  background: linear-gradient(var(--accent-soft) 0 0) left / var(--share) 100% no-repeat;
  line-height: 23px;
}

.count,
.share {
  text-align: right;
}
</style>

<script setup lang="ts">
import { computed, ref, useTemplateRef } from 'vue'

export interface HeatCell {
  text: string
  description: string
  /** From 0 to 1. Null greys the cell. */
  heat: number | null
  pick?(): void
}

const { cells, columns } = defineProps<{
  label: string
  rows: string[]
  columns: string[]
  cells: HeatCell[][]
}>()
const table = useTemplateRef('table')
const all = computed(() => cells.flat())
/** Tab stops at this cell only, and the arrows reach the others. */
const current = ref(0)
const pointed = ref<number>()
const placeOf = (row: number, column: number): number => row * columns.length + column
const step = (by: number): void => table.value?.querySelectorAll('button')[current.value + by]?.focus()
</script>

<template>
  <table
    ref="table"
    class="small figures"
    :class="{ strip: rows.length === 1 }"
    :aria-label="label"
    @keydown.left.prevent="step(-1)"
    @keydown.right.prevent="step(1)"
    @keydown.up.prevent="step(-columns.length)"
    @keydown.down.prevent="step(columns.length)"
    @pointerleave="pointed = undefined"
    @focusout="pointed = undefined"
  >
    <tr>
      <td v-if="rows.length > 1" class="corner" />
      <th v-for="name in columns" :key="name" scope="col">{{ name }}</th>
    </tr>
    <tr v-for="(name, row) in rows" :key="row">
      <th v-if="rows.length > 1" scope="row">{{ name }}</th>
      <td v-for="({ text, description, heat, pick }, column) in cells[row]" :key="column">
        <button
          :class="{ thin: heat === null, pick }"
          :style="{ '--heat': `${12 + 88 * (heat ?? 0)}%` }"
          :aria-label="description"
          :tabindex="placeOf(row, column) === current ? 0 : -1"
          @click="pick?.()"
          @focus="pointed = current = placeOf(row, column)"
          @pointerenter="pointed = placeOf(row, column)"
        >
          {{ text }}
        </button>
      </td>
    </tr>
  </table>
  <div class="foot row small muted">
    <span class="readout grow figures">{{ all[pointed ?? -1]?.description }}</span>
    <slot />
  </div>
</template>

<style scoped>
table {
  width: 100%;
  border-spacing: 2px;
  table-layout: fixed;
}

th {
  color: var(--muted);
  font-weight: 400;

  &[scope='row'] {
    text-align: left;
  }
}

.corner {
  width: 34px;
}

td {
  padding: 0;
}

button {
  display: block;
  width: 100%;
  height: 26px;
  overflow: clip;
  border-radius: 4px;
  background: color-mix(in srgb, var(--hottest) var(--heat), var(--surface));
  text-align: center;
  white-space: nowrap;

  .strip & {
    height: 52px;
  }

  &.thin {
    background: var(--hatching);
  }

  &.pick {
    cursor: pointer;
  }

  &:hover,
  &:focus-visible {
    outline: 2px solid var(--text);
  }
}

.foot {
  min-height: 18px;
}

.readout {
  color: var(--text);
}
</style>

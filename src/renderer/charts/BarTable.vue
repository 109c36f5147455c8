<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import LiveLink from '../ui/LiveLink.vue'
import type { BarRow } from './bar-row.ts'

/** More than the tallest table shows. The rest wait until it is scrolled, which keeps a redraw cheap. */
const FIRST_ROWS = 16
const ROW_HEIGHT = 26

const { rows } = defineProps<{
  label: string
  headings: string[]
  rows: BarRow[]
  /** What a click on a label does. */
  hint?: string
  numbered?: boolean
}>()

const scrolled = ref(false)
const shown = computed(() => (scrolled.value ? rows : rows.slice(0, FIRST_ROWS)))
const longest = computed(() => Math.max(1, ...rows.map(({ size }) => Math.abs(size))))
const hasLinks = computed(() => rows.some(({ link }) => link))
/** Tab stops in this row only, and the arrows reach the others. */
const current = ref(0)
watch(
  () => shown.value.length,
  (length) => current.value >= length && (current.value = 0),
)

function step({ target }: KeyboardEvent, by: number): void {
  const cell = (target as Element).closest('td')
  const row = cell?.closest('tbody')?.rows[current.value + by]
  if (cell) row?.cells[cell.cellIndex].querySelector<HTMLElement>('button, a')?.focus()
}
</script>

<template>
  <div class="scroller" @scroll.passive="scrolled = ($event.target as Element).scrollTop > 0">
    <table :aria-label="label">
      <thead class="caption">
        <tr>
          <th v-if="numbered" class="figures">#</th>
          <th v-for="(heading, index) in headings" :key="index" :class="index ? 'figures' : 'name'">
            {{ heading }}
          </th>
          <th v-if="hasLinks" aria-label="Live page" />
        </tr>
      </thead>
      <tbody @keydown.up.prevent="step($event, -1)" @keydown.down.prevent="step($event, 1)">
        <tr
          v-for="(row, index) in shown"
          :key="index"
          :class="{ chosen: row.chosen }"
          @focusin="current = index"
        >
          <td v-if="numbered" class="figures small faint">{{ index + 1 }}</td>
          <td class="name">
            <component
              :is="row.pick ? 'button' : 'span'"
              class="bar cut"
              :style="{ '--share': `${(100 * Math.abs(row.size)) / longest}%` }"
              :title="row.pick && hint ? `${row.label}\n${hint}` : row.label"
              :tabindex="row.pick && (index === current ? 0 : -1)"
              :aria-pressed="row.pick && row.chosen"
              @click="row.pick?.()"
              >{{ row.label }}</component
            >
          </td>
          <td v-for="(cell, place) in row.cells" :key="place" class="figures" :class="{ muted: place > 0 }">
            <button
              v-if="place === 0 && row.showRows"
              class="opens"
              title="Show these rows"
              :tabindex="index === current ? 0 : -1"
              @click="row.showRows()"
            >
              {{ cell }}
            </button>
            <template v-else>{{ cell }}</template>
          </td>
          <td v-if="hasLinks">
            <LiveLink
              v-if="row.link"
              :href="row.link"
              :name="row.label"
              :tabindex="index === current ? 0 : -1"
            />
          </td>
        </tr>
      </tbody>
    </table>
    <div :style="{ height: `${(rows.length - shown.length) * ROW_HEIGHT}px` }" />
    <p v-if="rows.length === 0" class="faint">None to list.</p>
  </div>
</template>

<style scoped>
.scroller {
  flex: 1 0 var(--chart-height);
  min-height: var(--chart-height);
  margin-right: -14px;
  padding-right: 4px;
  overflow: auto;
  scroll-padding-top: 24px;
  scrollbar-gutter: stable;
  contain: strict;
}

table {
  width: 100%;
  border-spacing: 0;
}

th {
  position: sticky;
  top: 0;
  background: var(--surface);
  font-weight: inherit;
  line-height: 20px;
}

th,
td {
  padding: 1px 0 2px 12px;
  text-align: right;
  white-space: nowrap;

  &:first-child {
    padding-left: 0;
  }
}

.name {
  width: 100%;
  max-width: 0;
  text-align: left;
}

.bar {
  display: block;
  width: 100%;
  padding: 0 8px;
  border-radius: 4px;
  background: linear-gradient(var(--accent-soft) 0 0) left / var(--share) 100% no-repeat;
  line-height: 23px;
}

button.bar {
  cursor: pointer;

  &:hover {
    background-color: var(--hover);
  }
}

.chosen .bar {
  box-shadow: inset 2px 0 var(--accent);
  color: var(--accent);
  font-weight: 500;
}

p {
  padding-top: 32px;
  text-align: center;
}
</style>

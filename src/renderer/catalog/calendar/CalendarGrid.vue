<script setup lang="ts">
import { clamp } from '@vueuse/core'
import { computed, ref, useId, useTemplateRef, watch } from 'vue'
import type { Calendar, CalendarSlot } from '../../../contract/catalog.ts'
import type { DateRange } from '../../../contract/recipe.ts'
import { followDrag } from '../../ui/drag.ts'
import VirtualList from '../../ui/VirtualList.vue'
import { isWithin } from '../dates.ts'
import { describeSlot } from './describe.ts'
import { calendarRows, SHAPES } from './layout.ts'
import SlotMark from './SlotMark.vue'

const ROW_HEIGHT = 20
const MAX_ROWS_SHOWN = 12

const { calendar, range } = defineProps<{
  calendar: Calendar
  slots: Map<string, CalendarSlot>
  range: DateRange
}>()
/** The one date whose files are shown. */
const chosen = defineModel<string | undefined>({ required: true })
const emit = defineEmits<{ range: [range: DateRange]; point: [date: string | undefined] }>()

const id = useId()
const grid = useTemplateRef('grid')
const list = useTemplateRef('list')
const shape = computed(() => SHAPES[calendar.unit])
const rows = computed(() => calendarRows(calendar))
const rowOf = (date: string): number => rows.value.findIndex(({ prefix }) => date.startsWith(prefix))
const cellId = (date: string): string => `${id}-${date.replace(' ', 'T')}`

/** Where the keyboard is, and where a range would start. */
const cursor = ref(chosen.value ?? calendar.slots.at(-1)!.date)
let anchor = cursor.value
const dragged = ref<DateRange>()
const marked = computed(() => dragged.value ?? (range.from || range.to ? range : undefined))

function reveal(date: string): void {
  list.value?.reveal(rowOf(date))
}

// A feed's latest files matter most.
watch([list, () => rows.value.length], () => requestAnimationFrame(() => reveal(cursor.value)))
watch(chosen, (date) => {
  if (!date) return
  anchor = cursor.value = date
  reveal(date)
})

const spanTo = (date: string): DateRange =>
  date < anchor ? { from: date, to: anchor } : { from: anchor, to: date }

function pick(date: string, extend: boolean): void {
  cursor.value = date
  reveal(date)
  if (extend) emit('range', spanTo(date))
  else chosen.value = anchor = date
}

const dateAt = ({ x, y }: MouseEvent): string | undefined =>
  document.elementFromPoint(x, y)?.closest<HTMLElement>('[data-date]')?.dataset.date

function press(event: PointerEvent): void {
  const pressed = dateAt(event)
  if (!pressed) return
  if (!event.shiftKey) anchor = pressed
  let last = pressed
  followDrag(
    event,
    (move) => {
      last = dateAt(move) ?? last
      dragged.value = spanTo(last)
    },
    () => {
      dragged.value = undefined
      pick(last, event.shiftKey || last !== pressed)
    },
  )
}

/** The date that a key leads to. */
function target({ key }: KeyboardEvent): string | undefined {
  const row = Math.max(rowOf(cursor.value), 0)
  const { dates } = rows.value[row]
  const column = Math.max(dates.indexOf(cursor.value), 0)
  const down = (by: number): string | undefined => {
    const other = rows.value[clamp(row + by, 0, rows.value.length - 1)].dates
    return other[column] ?? other.at(-1)
  }
  const targets: Record<string, string | undefined> = {
    ArrowLeft: dates[column - 1] ?? rows.value[row - 1]?.dates.at(-1),
    ArrowRight: dates[column + 1] ?? rows.value[row + 1]?.dates[0],
    ArrowUp: down(-1),
    ArrowDown: down(1),
    PageUp: down(-MAX_ROWS_SHOWN),
    PageDown: down(MAX_ROWS_SHOWN),
    Home: calendar.slots[0].date,
    End: calendar.slots.at(-1)?.date,
    Enter: dates[column],
  }
  return targets[key]
}

function step(event: KeyboardEvent): void {
  if (event.key === 'Escape') chosen.value = undefined
  const date = target(event)
  if (!date) return
  event.preventDefault()
  pick(date, event.shiftKey)
  emit('point', date)
}

/** Brings the rows of a year into view, from its first. */
function showYear(year: string): void {
  list.value?.reveal(rows.value.length - 1)
  list.value?.reveal(rows.value.findIndex(({ prefix }) => prefix.startsWith(year)))
}

defineExpose({ showYear })
</script>

<template>
  <div
    ref="grid"
    class="grid"
    role="grid"
    aria-label="Calendar"
    aria-multiselectable="true"
    :aria-activedescendant="cellId(cursor)"
    tabindex="0"
    :style="{ '--dates': shape.headings.length }"
    @keydown="step"
    @pointermove="emit('point', dateAt($event))"
    @pointerleave="emit('point', undefined)"
  >
    <div class="line head small faint figures" aria-hidden="true">
      <span />
      <span v-for="heading in shape.headings" :key="heading">{{ heading }}</span>
    </div>
    <VirtualList
      ref="list"
      v-slot="{ item }"
      class="rows"
      role="rowgroup"
      tabindex="-1"
      :items="rows"
      :item-height="ROW_HEIGHT"
      :style="{ height: `${Math.min(rows.length, MAX_ROWS_SHOWN) * ROW_HEIGHT}px` }"
      @focus="grid?.focus()"
      @pointerdown.left="press"
    >
      <div class="line" role="row">
        <span class="label small muted figures" role="rowheader">{{ item.label }}</span>
        <span
          v-for="date in item.dates"
          :id="cellId(date)"
          :key="date"
          class="cell"
          :class="{ chosen: date === chosen, cursor: date === cursor }"
          role="gridcell"
          :data-date="date"
          :aria-label="`${date}: ${describeSlot(slots.get(date))}`"
          :aria-selected="marked && isWithin(date, marked)"
        >
          <SlotMark :flags="slots.get(date)?.flags" />
        </span>
      </div>
    </VirtualList>
  </div>
</template>

<style scoped>
.grid,
.rows {
  outline: none;
}

.rows {
  scrollbar-gutter: stable;
}

.line {
  display: grid;
  grid-template-columns: 82px repeat(var(--dates), minmax(0, 1fr));
  align-items: center;
}

.head {
  padding: 0 11px 2px 0;
  text-align: center;
}

.label {
  padding-right: 8px;
  text-align: right;
  white-space: nowrap;
}

.cell {
  padding: 2px 1.5px;
  cursor: pointer;

  > .mark {
    min-width: 0;
  }

  &[aria-selected='true'] {
    background: color-mix(in srgb, var(--accent) 28%, transparent);
  }

  &[aria-selected='false'] > .mark {
    opacity: 0.4;
  }

  &:hover > .mark {
    outline: 1px solid var(--text);
  }

  &.chosen > .mark,
  .grid:focus-visible &.cursor > .mark {
    outline: 2px solid var(--text);
    outline-offset: -0.5px;
    opacity: 1;
  }
}
</style>

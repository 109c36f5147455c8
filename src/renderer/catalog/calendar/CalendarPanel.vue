<script setup lang="ts">
import { computed, ref, useTemplateRef } from 'vue'
import type { Calendar } from '../../../contract/catalog.ts'
import type { DateRange } from '../../../contract/recipe.ts'
import { formatBytes, formatCount } from '../../ui/format.ts'
import CalendarGrid from './CalendarGrid.vue'
import { describeSlot, withWeekday } from './describe.ts'
import { type Flag, FLAGS } from './layout.ts'
import SlotMark from './SlotMark.vue'

const { calendar } = defineProps<{ calendar: Calendar; range: DateRange }>()
const chosen = defineModel<string | undefined>({ required: true })
const emit = defineEmits<{ range: [range: DateRange] }>()
const grid = useTemplateRef('grid')
const pointed = ref<string>()
const told = computed(() => pointed.value ?? chosen.value)

const slots = computed(() => new Map(calendar.slots.map((slot) => [slot.date, slot])))
const flagged = computed(() => calendar.slots.filter(({ flags }) => flags.length > 0))
const findings = computed(() =>
  (Object.keys(FLAGS) as Flag[])
    .map((flag) => ({
      flag,
      dates: flagged.value.flatMap(({ date, flags }) => (flags.includes(flag) ? date : [])),
    }))
    .filter(({ dates }) => dates.length > 0),
)

/** With how many flagged dates each has. Only where a year takes several rows. */
const years = computed(() => {
  if (calendar.unit === 'month' || calendar.unit === 'year') return []
  const byYear = Map.groupBy(calendar.slots, ({ date }) => date.slice(0, 4))
  return [...byYear].map(([year, some]) => ({
    year,
    odd: some.filter(({ flags }) => flags.length > 0).length,
  }))
})

const breaks = computed(() =>
  calendar.breaks?.map(({ after, before }) => `between ${after} and ${before}`).join(', '),
)

function showNext(dates: string[]): void {
  pointed.value = undefined
  chosen.value = dates.find((date) => date > (chosen.value ?? '')) ?? dates[0]
}
</script>

<template>
  <section class="stack" aria-label="Arrivals">
    <header class="wraps row">
      <h3>Arrivals</h3>
      <span class="rhythm muted">{{ calendar.rhythm }}, usually {{ formatBytes(calendar.usualBytes) }}</span>
      <button
        v-for="{ flag, dates } in findings"
        :key="flag"
        class="button quiet compact figures"
        title="Go to the next"
        @click="showNext(dates)"
      >
        <SlotMark :flags="[flag]" /> {{ formatCount(dates.length) }} {{ FLAGS[flag].count(dates.length) }}
      </button>
      <span v-if="findings.length === 0 && !breaks" class="small muted"
        >No gaps, duplicates or unusual sizes</span
      >
    </header>
    <nav v-if="years.length > 1" class="wraps years row" aria-label="Years">
      <button
        v-for="{ year, odd } in years"
        :key="year"
        class="button quiet compact figures"
        :title="`${formatCount(odd)} flagged`"
        @click="grid?.showYear(year)"
      >
        {{ year }} <sup v-if="odd" class="warning">{{ formatCount(odd) }}</sup>
      </button>
    </nav>
    <CalendarGrid
      ref="grid"
      :key="calendar.unit"
      v-model="chosen"
      :calendar
      :slots
      :range
      @range="emit('range', $event)"
      @point="pointed = $event"
    />
    <p v-if="breaks" class="cut small warning" :title="breaks">
      No files, for too long to count as gaps, {{ breaks }}.
    </p>
    <p class="cut small muted">
      <template v-if="told"
        ><strong>{{ withWeekday(told) }}</strong> · {{ describeSlot(slots.get(told)) }}</template
      >
      <template v-else>Click a date to list its files. Drag or Shift-click to pick a range.</template>
    </p>
  </section>
</template>

<style scoped>
.wraps {
  flex-wrap: wrap;
  row-gap: 2px;
}

.rhythm {
  flex: auto;
}

.years {
  column-gap: 0;
  margin-left: -7px;

  > button {
    gap: 2px;
  }
}
</style>

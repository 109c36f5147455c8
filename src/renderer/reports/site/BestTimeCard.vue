<script setup lang="ts">
import { computed } from 'vue'
import { FEWEST_QUESTIONS, type Promptness, type Timing } from '../../../contract/stack-exchange.ts'
import HeatMap, { type HeatCell } from '../../charts/HeatMap.vue'
import { counted } from '../../ui/format.ts'
import SegmentedControl from '../../ui/SegmentedControl.vue'
import ReportCard from '../ReportCard.vue'
import { useSite } from './context.ts'
import { MEASURES } from './settings.ts'
import TimeZoneField from './TimeZoneField.vue'
import { describePromptness, formatAnswered, formatWait } from './waits.ts'
import { slotGrid, slotName } from './week.ts'

const GRAINS = { 'weekday-and-hour': 'Both', hour: 'Hour', weekday: 'Weekday' }

const { timing } = defineProps<{ timing: Timing }>()
const { settings, live, change, opener } = useSite()
const grain = computed({ get: () => settings.value.grain ?? timing.grain, set: (grain) => change({ grain }) })
const measure = computed({
  get: () => settings.value.timingMeasure,
  set: (timingMeasure) => change({ timingMeasure }),
})
const grid = computed(() => slotGrid(timing, grain.value))

/** Higher is better. Null where there is too little to go by. */
function merit({ questions, share, medianSeconds }: Promptness): number | null {
  if (questions < FEWEST_QUESTIONS) return null
  return measure.value === 'share' ? share : medianSeconds && -Math.log(medianSeconds)
}

const format = (group: Promptness): string =>
  measure.value === 'share' ? formatAnswered(group) : formatWait(group.medianSeconds)

/** Fits a cell that is one hour wide. */
function formatBriefly(group: Promptness): string {
  if (measure.value === 'share') return `${Math.round(100 * (group.share ?? 0))}%`
  return format(group).replace(/ (.).*/, '$1')
}

/** The cells with enough questions, worst first. */
const ranked = computed(() =>
  grid.value.cells
    .flat()
    .filter(({ group }) => merit(group) !== null)
    .toSorted((a, b) => merit(a.group)! - merit(b.group)!),
)
const ends = computed(() => ranked.value.length > 0 && { worst: ranked.value[0], best: ranked.value.at(-1)! })

const cells = computed(() => {
  const [low, high] = ends.value ? [merit(ends.value.worst.group)!, merit(ends.value.best.group)!] : [0, 0]
  return grid.value.cells.map((row) =>
    row.map(({ slot, group }): HeatCell => {
      const [value, name] = [merit(group), slotName(slot)]
      const label = `Questions asked ${name} (${settings.value.timeZone})`
      return {
        text: value === null ? '' : grain.value === 'weekday' ? format(group) : formatBriefly(group),
        description: `${name}: ${describePromptness(group)}`,
        heat: value === null ? null : high > low ? (value - low) / (high - low) : 0.5,
        pick: opener(group.questions, label, { posts: 'questions', ...slot }),
      }
    }),
  )
})

const title = computed(() =>
  ends.value ? `Best: ${slotName(ends.value.best.slot)}` : 'Too few questions to tell',
)
</script>

<template>
  <ReportCard :title :columns="12">
    <template #controls>
      <SegmentedControl v-model="measure" label="Measure" :options="MEASURES" />
      <SegmentedControl v-model="grain" label="Group by" :options="GRAINS" />
      <TimeZoneField
        v-if="live"
        :model-value="settings.timeZone"
        @update:model-value="change({ timeZone: $event })"
      />
      <span v-else class="tag">{{ settings.timeZone }}</span>
    </template>
    <p v-if="ends" class="muted">
      {{ describePromptness(ends.best.group) }}. Worst: {{ slotName(ends.worst.slot) }}, with
      {{ format(ends.worst.group) }} over {{ counted(ends.worst.group.questions, 'question') }}.
    </p>
    <HeatMap :key="grain" label="Best time to ask" :rows="grid.rows" :columns="grid.columns" :cells>
      <span class="swatch thin" /> Under {{ FEWEST_QUESTIONS }} questions
      <span v-if="ends" class="scale row figures">
        {{ format(ends.worst.group) }} <span class="ramp" /> {{ format(ends.best.group) }}
      </span>
    </HeatMap>
  </ReportCard>
</template>

<style scoped>
p {
  margin-top: -6px;
}

.thin {
  background: var(--hatching);
}

.scale {
  margin-left: 12px;
}

.ramp {
  width: 72px;
  height: 8px;
  border-radius: 4px;
  background: linear-gradient(to right, var(--accent-soft), var(--hottest));
}
</style>

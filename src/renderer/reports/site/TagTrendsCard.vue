<script setup lang="ts">
import { computed } from 'vue'
import type { Tags } from '../../../contract/stack-exchange.ts'
import { type Series, SERIES_COLORS } from '../../charts/plot.ts'
import PlotLegend from '../../charts/PlotLegend.vue'
import { counted } from '../../ui/format.ts'
import RemovableChip from '../../ui/RemovableChip.vue'
import { monthlyPlot, monthName, monthsAcross } from '../months.ts'
import ReportCard from '../ReportCard.vue'
import { useSite } from './context.ts'
import MonthChart from './MonthChart.vue'
import TagField from './TagField.vue'

const { tags } = defineProps<{ tags: Tags }>()
const { settings, live, change } = useSite()
const shown = computed(() => settings.value.trendTags ?? tags.tagTrends.map(({ tag }) => tag))
const months = computed(() =>
  monthsAcross(tags.tagTrends.flatMap((trend) => trend.months.map(({ month }) => month))),
)

const plot = computed(() => {
  const series = tags.tagTrends.map((trend, index): Series => {
    const counts = new Map(trend.months.map(({ month, questions }) => [month, questions]))
    const values = months.value.map((month) => counts.get(month) ?? 0)
    const describe = (place: number): string => `${trend.tag}: ${counted(values[place], 'question')}`
    return { name: trend.tag, shape: 'line', color: SERIES_COLORS[index], values, describe }
  })
  return monthlyPlot(months.value, series)
})

/** With no colour left, the tag chosen first makes way. */
const add = (tag: string): void =>
  change({ trendTags: [...new Set([...shown.value, tag])].slice(-SERIES_COLORS.length) })

function remove(tag: string): void {
  const rest = shown.value.filter((other) => other !== tag)
  change({ trendTags: rest.length > 0 ? rest : null })
}

function pick(index: number, series: number): void {
  const [month, { tag }] = [months.value[index], tags.tagTrends[series]]
  live.value?.showRows(`Questions tagged ${tag} in ${monthName(month)}`, { posts: 'questions', month, tag })
}
</script>

<template>
  <ReportCard tall title="Questions per month, by tag" :columns="8">
    <template v-if="live" #controls>
      <button v-if="settings.trendTags" class="link small" @click="change({ trendTags: null })">
        Most used
      </button>
      <TagField label="Add a trend" :tags="tags.topTags" @add="add" />
    </template>
    <div v-if="live" class="chips row">
      <RemovableChip
        v-for="{ name, color } in plot.series"
        :key="name"
        :label="`Trend of ${name}`"
        @remove="remove(name)"
      >
        <span class="swatch" :style="{ background: color }" />
        <span class="cut">{{ name }}</span>
      </RemovableChip>
    </div>
    <PlotLegend v-else :series="plot.series" />
    <MonthChart v-if="months.length" label="Tag trends" :months :plot :pick="live && pick" />
    <p v-else class="faint">No question here has such a tag.</p>
  </ReportCard>
</template>

<style scoped>
.chips {
  flex-wrap: wrap;
  gap: 6px;

  > * {
    background: var(--hover);
  }
}

p {
  margin: auto;
}
</style>

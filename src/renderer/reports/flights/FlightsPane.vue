<script setup lang="ts">
import { SearchX } from '@lucide/vue'
import { computed } from 'vue'
import type { Dataset } from '../../../contract/dataset.ts'
import {
  type DaySpan,
  type FlightsSettings,
  type Quantile,
  QUANTILES,
  RANKINGS,
} from '../../../contract/flights.ts'
import { daysCovered } from '../../../contract/flights/days.ts'
import { makeCard } from '../../../contract/flights/report.ts'
import { useQuery } from '../../connection/use-query.ts'
import SegmentedControl from '../../ui/SegmentedControl.vue'
import StateMessage from '../../ui/StateMessage.vue'
import ReportHeading from '../ReportHeading.vue'
import ReportScroller from '../ReportScroller.vue'
import ReportSection from '../ReportSection.vue'
import ChoicePicker from './ChoicePicker.vue'
import { useFlights } from './flights.ts'
import FlightsBar from './FlightsBar.vue'
import FlightsCard from './FlightsCard.vue'
import PlanesPicker from './PlanesPicker.vue'
import { cardsOf, SECTIONS } from './sections.ts'
import SpanFields from './SpanFields.vue'

const QUANTILE_NAMES = Object.fromEntries(
  Object.entries(QUANTILES).map(([key, at]) => [key, String(at)]),
) as Record<Quantile, string>

const { dataset } = defineProps<{ dataset: Dataset }>()
const flights = useFlights()
const settings = computed(() => flights.settingsOf(dataset))
const change = (part: Partial<FlightsSettings>): void => flights.change(dataset, part)

/** The months that the data covers, or why there can be no report. Every card starts from this query's sums. */
const query = useQuery(
  () => ({ ...flights.questionOf(dataset, SECTIONS[0]), only: {}, period: null }),
  async (question, overtaken) => {
    await flights.load()
    const inquiry = flights.inquiryOf(dataset, SECTIONS[0], question, overtaken)
    const overview = await makeCard('overview', inquiry)
    if (typeof overview === 'string') return overview
    return [...new Set((await daysCovered(inquiry)).map((day) => day.slice(0, -3)))]
  },
)
const months = computed(() => (Array.isArray(query.result.value) ? query.result.value : undefined))
const sections = computed(() => (months.value ? SECTIONS : SECTIONS.slice(0, 1)))
</script>

<template>
  <FlightsBar :dataset :months="months ?? []" />
  <ReportScroller :id="dataset.id" :ready="!query.loading.value">
    <ReportHeading title="Flights" :sections="sections.slice(1).map(({ title }) => title)" />
    <ReportSection
      v-for="(section, index) in sections"
      :key="section.title"
      v-slot="{ result }"
      :title="section.title"
      :query
      :untitled="index === 0"
    >
      <StateMessage
        v-if="typeof result === 'string'"
        class="card"
        :icon="SearchX"
        title="There is nothing to report"
        :detail="result"
      />
      <FlightsCard
        v-for="[name, columns] in cardsOf(section)"
        v-else
        :key="name"
        :dataset
        :section
        :name
        :columns
      >
        <template #controls>
          <SegmentedControl
            v-if="name === 'byHour'"
            :model-value="settings.quantile"
            label="Quantile to judge by"
            :options="QUANTILE_NAMES"
            @update:model-value="change({ quantile: $event })"
          />
          <ChoicePicker
            v-else-if="name === 'followed'"
            label="Change"
            compact
            :model-value="settings.followed"
            @update:model-value="change({ followed: $event })"
          />
          <PlanesPicker v-else-if="name === 'ageMatches'" label="Plane table" compact :dataset />
          <SegmentedControl
            v-else-if="name.startsWith('passedOn')"
            :model-value="settings.ranking"
            label="Rank by"
            :options="RANKINGS"
            @update:model-value="change({ ranking: $event })"
          />
        </template>
        <template v-if="name === 'comparison'" #default="{ card }">
          <SpanFields
            :spans="settings.compared ?? (card?.figures as DaySpan[] | undefined)"
            :is-chosen="Boolean(settings.compared)"
            @choose="change({ compared: $event })"
          />
        </template>
      </FlightsCard>
    </ReportSection>
  </ReportScroller>
</template>

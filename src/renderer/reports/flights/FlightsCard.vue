<script setup lang="ts">
import { SquareArrowOutUpRight } from '@lucide/vue'
import { useElementVisibility } from '@vueuse/core'
import { computed, onBeforeUnmount, shallowRef, useTemplateRef, watchEffect } from 'vue'
import type { Dataset } from '../../../contract/dataset.ts'
import type { FlightChoice } from '../../../contract/flights.ts'
import type { Card } from '../../../contract/flights/card.ts'
import { type CardName, cardTitle, makeCard } from '../../../contract/flights/report.ts'
import type { Filter } from '../../../contract/view.ts'
import LiveChart from '../../charts/LiveChart.vue'
import { useQuery } from '../../connection/use-query.ts'
import ChartMenu from '../../dashboard/ChartMenu.vue'
import { useAnalyses } from '../../steps/analyses.ts'
import StateMessage from '../../ui/StateMessage.vue'
import ReportCard from '../ReportCard.vue'
import CardBody from './CardBody.vue'
import { type Question, useFlights, viewOf } from './flights.ts'
import type { FlightsSection } from './sections.ts'

const { dataset, section, name } = defineProps<{
  dataset: Dataset
  section: FlightsSection
  name: CardName
  columns: number
}>()
const flights = useFlights()
const analyses = useAnalyses()
const chart = useTemplateRef('chart')
const root = useTemplateRef('root')
const isInSight = useElementVisibility(root)
const place = `${dataset.id} ${name}`
const lastHeight = flights.heights.get(place)
onBeforeUnmount(() => flights.heights.set(place, root.value?.$el.offsetHeight))

const question = computed(() => flights.questionOf(dataset, section))
const title = computed(() => cardTitle(name, question.value))
/** A card is worked out once it is in sight, and keeps its answer while it is not. */
const asked = shallowRef<Question>()
watchEffect(() => isInSight.value && (asked.value = question.value))

const { result, failure, loading, retry } = useQuery(
  () => asked.value,
  (input, overtaken) => input && makeCard(name, flights.inquiryOf(dataset, section, input, overtaken)),
)
const card = computed(() => (typeof result.value === 'object' ? result.value : undefined))

const narrowTo = (choice: FlightChoice): void =>
  flights.change(dataset, { only: { ...question.value.only, ...choice } })

/** A brush over months ends where the next month begins. */
function choosePeriod([brush]: Filter[]): void {
  if (brush?.op !== 'between') return
  const to = new Date(Date.parse(brush.to) - 1).toISOString()
  flights.change(dataset, { period: { from: brush.from.slice(0, 7), to: to.slice(0, 7) } })
}

function open({ steps, chart, regression }: Card): void {
  const content = { name: title.value, steps, chart, model: regression?.model }
  analyses.open(dataset, content, chart ? 'charts' : regression ? 'model' : 'data')
}
</script>

<template>
  <ReportCard
    ref="root"
    :title
    :columns
    role="group"
    :aria-label="title"
    :aria-busy="loading || !asked"
    :style="lastHeight && !result && !failure ? { height: `${lastHeight}px` } : undefined"
  >
    <template #controls>
      <slot name="controls" />
      <div v-if="card" class="actions row">
        <button
          class="button quiet compact"
          title="Open its steps, to see or change them"
          :disabled="loading"
          @click="open(card)"
        >
          <SquareArrowOutUpRight /> Open
        </button>
        <ChartMenu v-if="card.chart" :title :spec="card.chart" :chart />
      </div>
    </template>
    <slot :card />
    <StateMessage v-if="failure" title="These figures could not be worked out" :failure>
      <button class="button" @click="retry">Try again</button>
    </StateMessage>
    <div v-else-if="result" class="body stack">
      <CardBody v-slot="{ spec }" :title :card="result" :narrow-to="narrowTo">
        <LiveChart
          ref="chart"
          :view="viewOf(dataset, card!.steps)"
          :spec
          :version="asked?.version"
          :lane="`flights-${name}`"
          :on-brush="spec.x?.unit === 'month' && !spec.color ? choosePeriod : undefined"
        />
      </CardBody>
    </div>
    <StateMessage v-else :class="{ waiting: name !== 'overview' && !lastHeight }" title="Counting" />
  </ReportCard>
</template>

<style scoped>
.actions {
  gap: 0;
  height: 24px;
  margin-right: -7px;
}

.body {
  flex: auto;
}

.waiting {
  min-height: 280px;
}

[aria-busy='true'] > .body {
  opacity: 0.5;
  transition: opacity 0s 0.12s;
}
</style>

<script setup lang="ts">
import { computed } from 'vue'
import { type Column, isTemporal, typeLabel } from '../../contract/columns.ts'
import type { Filter } from '../../contract/view.ts'
import PlotChart from '../charts/PlotChart.vue'
import { formatCount, formatShare } from '../ui/format.ts'
import StateMessage from '../ui/StateMessage.vue'
import { useView } from '../view/use-view.ts'
import ViewFailure from '../view/ViewFailure.vue'
import { barPlot, binBars, topBars } from './bars.ts'
import ProfileStatistics from './ProfileStatistics.vue'
import TopValues from './TopValues.vue'
import { useProfile } from './use-profile.ts'

const { column, rows } = defineProps<{ column: Column; rows?: number }>()
const { addFilter, update } = useView()
const { result: profile, failure, loading, retry } = useProfile(() => column, 'focused')

const bins = computed(() => (profile.value ? binBars(column, profile.value) : []))
const top = computed(() => (profile.value ? topBars(column, profile.value) : []))
const bars = computed(() => (bins.value.length > 0 ? bins.value : top.value))
const plot = computed(() => barPlot(bars.value, rows ?? 0, bins.value.length === 0))
const repeats = computed(() => top.value.some(({ count }) => count > 1))
const chartName = computed(() =>
  bins.value.length === 0 ? 'Bar chart' : isTemporal(column.type) ? 'Timeline' : 'Histogram',
)

function showRows(filter?: Filter): void {
  if (!filter) return
  addFilter(filter)
  update({ section: 'data' })
}
</script>

<template>
  <ViewFailure v-if="failure" :title="`${column.name} cannot be profiled`" :failure @retry="retry" />
  <StateMessage
    v-else-if="loading || !profile || rows === undefined"
    :title="`Profiling ${column.name}`"
    detail="Every row is counted."
  />
  <article v-else class="grow" :aria-label="`Profile of ${column.name}`">
    <header class="row">
      <div class="grow">
        <h2 class="cut selectable">{{ column.name }}</h2>
        <p class="muted">{{ typeLabel(column.type) }}</p>
      </div>
      <dl class="counts figures">
        <dt class="caption">Values</dt>
        <dd aria-label="Values">{{ formatCount(rows - profile.nulls) }}</dd>
        <dt class="caption">Distinct</dt>
        <dd aria-label="Distinct">{{ formatCount(profile.distinct) }}</dd>
        <dt class="caption">Missing</dt>
        <dd aria-label="Missing">
          <button
            v-if="profile.nulls"
            class="link"
            title="Show these rows"
            @click="showRows({ column: column.sourceName, op: 'missing' })"
          >
            {{ formatCount(profile.nulls) }}
            <span class="small muted">{{ formatShare(profile.nulls, rows) }}</span>
          </button>
          <template v-else>0</template>
        </dd>
      </dl>
    </header>

    <p v-if="profile.distinct === 0" class="wide muted">Every value is missing.</p>
    <template v-else>
      <section v-if="bins.length || repeats" class="wide stack">
        <div class="heading row">
          <h3>{{ chartName }}</h3>
          <span class="grow small muted">{{
            bins.length === 0 && top.length < profile.distinct
              ? `of the ${top.length} most common values`
              : ''
          }}</span>
          <span v-if="bins.length || top.some(({ filter }) => filter)" class="small faint"
            >Click a bar to see its rows</span
          >
        </div>
        <PlotChart :label="chartName" :plot :pick="(index) => showRows(bars[index].filter)" />
      </section>
      <section class="stack">
        <h3>Statistics</h3>
        <ProfileStatistics :column :profile />
      </section>
      <section class="stack">
        <h3>{{ repeats ? 'Most common values' : 'Some values, each seen once' }}</h3>
        <TopValues :bars="top" :rows @pick="showRows($event.filter)" />
      </section>
    </template>
  </article>
</template>

<style scoped>
article {
  display: grid;
  grid-template-columns: repeat(2, minmax(0, 1fr));
  gap: 18px 32px;
  align-content: start;
  padding: 14px 20px 20px 24px;
  overflow: auto;
  scrollbar-gutter: stable;
}

header,
.wide {
  grid-column: 1 / -1;
}

.heading {
  align-items: baseline;
}

.counts {
  display: grid;
  grid-template-rows: auto auto;
  grid-auto-flow: column;
  column-gap: 28px;
  text-align: right;

  > dd {
    font-size: var(--large);
    font-weight: 500;
  }
}
</style>

<script setup lang="ts">
import { computed } from 'vue'
import { type Column, isTemporal, typeLabel } from '../../contract/columns.ts'
import type { ColumnProfile, Filter } from '../../contract/view.ts'
import PlotChart from '../charts/PlotChart.vue'
import { formatCount, formatShare } from '../ui/format.ts'
import { barPlot, binBars, topBars } from './bars.ts'
import ProfileStatistics from './ProfileStatistics.vue'
import TopValues from './TopValues.vue'

const { column, profile, rows } = defineProps<{
  column: Column
  profile: ColumnProfile
  rows: number
  formatted: boolean
  /** How many of the most common values are listed. All that the profile has, if left out. */
  listed?: number
  /** Absent in an exported page. */
  showRows?: (filter?: Filter) => void
}>()

const bins = computed(() => binBars(column, profile))
const top = computed(() => topBars(column, profile))
const bars = computed(() => (bins.value.length > 0 ? bins.value : top.value))
const plot = computed(() => barPlot(bars.value, rows, bins.value.length === 0))
const repeats = computed(() => top.value.some(({ count }) => count > 1))
const chartName = computed(() =>
  bins.value.length === 0 ? 'Bar chart' : isTemporal(column.type) ? 'Timeline' : 'Histogram',
)
</script>

<template>
  <article :aria-label="`Profile of ${column.name}`">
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
            v-if="profile.nulls && showRows"
            class="link"
            title="Show these rows"
            @click="showRows({ column: column.sourceName, op: 'missing' })"
          >
            {{ formatCount(profile.nulls) }}
            <span class="small muted">{{ formatShare(profile.nulls, rows) }}</span>
          </button>
          <template v-else>
            {{ formatCount(profile.nulls) }}
            <span v-if="profile.nulls" class="small muted">{{ formatShare(profile.nulls, rows) }}</span>
          </template>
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
          <span v-if="showRows && (bins.length || top.some(({ filter }) => filter))" class="small faint"
            >Click a bar to see its rows</span
          >
        </div>
        <PlotChart :label="chartName" :plot :pick="showRows && ((index) => showRows?.(bars[index].filter))" />
      </section>
      <section class="stack">
        <h3>Statistics</h3>
        <ProfileStatistics :column :profile :formatted />
      </section>
      <section class="stack">
        <div class="heading row">
          <h3 class="grow">{{ repeats ? 'Most common values' : 'Some values, each seen once' }}</h3>
          <slot name="values" />
        </div>
        <TopValues :bars="top.slice(0, listed)" :rows :pick="showRows" />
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

@container (width < 460px) {
  section {
    grid-column: 1 / -1;
  }

  header {
    flex-direction: column;
    align-items: stretch;
  }

  .counts {
    justify-content: start;
    column-gap: 16px;
  }
}
</style>

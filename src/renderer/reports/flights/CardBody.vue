<script setup lang="ts">
import { computed } from 'vue'
import type { FlightChoice } from '../../../contract/flights.ts'
import type { Card } from '../../../contract/flights/card.ts'
import type { BarRow } from '../../charts/bar-row.ts'
import BarTable from '../../charts/BarTable.vue'
import ModelResult from '../../regression/ModelResult.vue'
import FigureList from '../FigureList.vue'

/** The most rows that a table shows without scrolling. */
const ROWS_IN_SIGHT = 12

/** What a card shows, in the window or in an exported page. The slot draws its chart. */
const { card, narrowTo } = defineProps<{
  title: string
  /** Or why there is none. */
  card: Omit<Card, 'figures' | 'steps'> | string
  narrowTo?(choice: FlightChoice): void
}>()

const rows = computed(
  (): BarRow[] =>
    (typeof card !== 'string' &&
      card.table?.rows.map(({ choice, ...row }) => ({
        ...row,
        pick: choice && narrowTo && (() => narrowTo(choice)),
      }))) ||
    [],
)
const rowsInSight = computed(() =>
  Math.min(rows.value.length, rows.value.some(({ pick }) => pick) ? 8 : ROWS_IN_SIGHT),
)
</script>

<template>
  <p v-if="typeof card === 'string'" class="muted">{{ card }}</p>
  <template v-else>
    <p class="selectable">{{ card.takeaway }}</p>
    <FigureList v-if="card.headline" :figures="card.headline" />
    <ModelResult v-if="card.regression" :regression="card.regression" />
    <div v-if="card.chart || card.table" class="parts">
      <div v-if="card.chart" class="chart">
        <div class="pane"><slot :spec="card.chart" /></div>
      </div>
      <div v-if="card.table" class="listing stack" :style="{ '--rows': rowsInSight }">
        <BarTable
          :label="title"
          :headings="card.table.headings"
          :rows
          hint="Narrow the report to these flights"
        />
      </div>
    </div>
    <p v-if="card.note" class="note small muted">{{ card.note }}</p>
  </template>
</template>

<style scoped>
.parts {
  display: grid;
  flex: auto;
  grid-template-columns: repeat(auto-fit, minmax(min(400px, 100%), 1fr));
  gap: 8px 24px;
}

.chart {
  position: relative;
  min-height: 230px;

  > .pane {
    position: absolute;
    inset: 0;
  }
}

.listing {
  --chart-height: calc(24px + 26px * var(--rows));

  :deep(td.figures) {
    min-width: 52px;
    color: inherit;
  }
}

.note {
  margin-top: auto;
}
</style>

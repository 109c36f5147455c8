<script setup lang="ts">
import { ChartNoAxesColumn } from '@lucide/vue'
import ChartView from '../charts/ChartView.vue'
import '../dashboard/dashboard.css'
import type { DashboardPage } from '../dashboard/page.ts'
import ReportHeading from '../reports/ReportHeading.vue'
import { counted, formatCount } from '../ui/format.ts'
import StateMessage from '../ui/StateMessage.vue'
import PageFooter from './PageFooter.vue'

defineProps<{ page: DashboardPage }>()
</script>

<template>
  <main class="report">
    <ReportHeading :title="page.title">{{ counted(page.rows.shown, 'row') }}</ReportHeading>
    <section aria-label="What is shown">
      <dl>
        <dt>Source</dt>
        <dd>
          {{ page.source }}, {{ counted(page.rows.kept, 'row')
          }}{{ page.rows.setAside ? ` and ${formatCount(page.rows.setAside)} set aside` : '' }}
        </dd>
        <dt>Steps</dt>
        <dd>
          <ol v-if="page.steps.length > 0">
            <li v-for="(step, index) in page.steps" :key="index">{{ step }}</li>
          </ol>
          <template v-else>None</template>
        </dd>
        <dt>Filters</dt>
        <dd>
          <ul v-if="page.filters.length > 0">
            <li v-for="(filter, index) in page.filters" :key="index">{{ filter }}</li>
          </ul>
          <template v-else>None</template>
        </dd>
      </dl>
    </section>
    <section class="dashboard" aria-label="Dashboard">
      <article
        v-for="({ title, spec, wide, data, brush }, index) in page.charts"
        :key="index"
        :class="{ wide, faceted: spec.facet }"
        :aria-label="title"
      >
        <h3 class="cut" :title>{{ title }}</h3>
        <StateMessage
          v-if="typeof data === 'string'"
          :icon="ChartNoAxesColumn"
          title="This chart cannot be drawn"
          :detail="data"
        />
        <div v-else class="pane"><ChartView :spec :data :brush /></div>
        <p v-if="brush.length > 0" class="small muted">Its marked part filters the other charts.</p>
      </article>
    </section>
    <PageFooter :page />
  </main>
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  gap: 3px 16px;
  padding: 0 2px 16px;
  overflow-wrap: anywhere;
}

dt,
::marker {
  color: var(--muted);
}

ol {
  padding: 0;
  list-style-position: inside;
}

h3 {
  flex: none;
  padding-inline: 8px;
  line-height: 28px;
}
</style>

<script setup lang="ts">
import ChartView from '../../charts/ChartView.vue'
import PageFooter from '../../website/PageFooter.vue'
import ReportCard from '../ReportCard.vue'
import ReportHeading from '../ReportHeading.vue'
import CardBody from './CardBody.vue'
import type { FlightsPage } from './page.ts'

defineProps<{ page: FlightsPage }>()
</script>

<template>
  <main class="report">
    <ReportHeading :title="page.title" :sections="page.sections.slice(1).map(({ title }) => title)">
      <span v-for="words in page.about" :key="words" class="tag" :title="words">{{ words }}</span>
    </ReportHeading>
    <section
      v-for="({ title: heading, cards }, index) in page.sections"
      :key="heading"
      :aria-label="heading"
      tabindex="-1"
    >
      <h2 v-if="index > 0">{{ heading }}</h2>
      <div class="cards">
        <ReportCard
          v-for="({ title, columns, card, data }, place) in cards"
          :key="place"
          :title
          :columns
          role="group"
          :aria-label="title"
        >
          <CardBody v-slot="{ spec }" :title :card><ChartView :spec :data="data!" /></CardBody>
        </ReportCard>
      </div>
    </section>
    <PageFooter :page />
  </main>
</template>

<style scoped>
section {
  outline: none;
}

h2 {
  padding: 24px 2px 10px;
}

.tag {
  max-width: none;
}
</style>

<script setup lang="ts">
import { SearchX } from '@lucide/vue'
import { computed } from 'vue'
import StateMessage from '../../ui/StateMessage.vue'
import { formatTemporal } from '../../ui/values.ts'
import ReportHeading from '../ReportHeading.vue'
import ReportSection from '../ReportSection.vue'
import ActivityCard from './ActivityCard.vue'
import AnsweredWithinCard from './AnsweredWithinCard.vue'
import BestTimeCard from './BestTimeCard.vue'
import { useSite } from './context.ts'
import NewUsersCard from './NewUsersCard.vue'
import OverviewFigures from './OverviewFigures.vue'
import PostRankings from './PostRankings.vue'
import RhythmCard from './RhythmCard.vue'
import TagCountsCard from './TagCountsCard.vue'
import TagTrendsCard from './TagTrendsCard.vue'
import UserRankings from './UserRankings.vue'
import WaitByTagCard from './WaitByTagCard.vue'
import WaitFigures from './WaitFigures.vue'
import WaitHistogramCard from './WaitHistogramCard.vue'
import WaitTrendCard from './WaitTrendCard.vue'

const SECTIONS = ['Answer latency', 'Best time to ask', 'Tags', 'Rankings']

defineProps<{ name: string }>()
const { parts } = useSite()
const overview = parts.overview.result
const isEmpty = computed(() => overview.value?.questions === 0 && overview.value.answers === 0)
</script>

<template>
  <ReportHeading :title="name" :sections="isEmpty || !overview ? undefined : SECTIONS">
    <span v-if="overview?.dumpDate">to {{ formatTemporal(overview.dumpDate.slice(0, 10)) }}</span>
    <slot />
  </ReportHeading>

  <ReportSection v-slot="{ result }" title="Overview" :query="parts.overview" untitled>
    <OverviewFigures :overview="result" />
    <template v-if="result.months.length">
      <ActivityCard :months="result.months" />
      <NewUsersCard :months="result.months" />
    </template>
  </ReportSection>

  <StateMessage
    v-if="isEmpty"
    class="empty"
    :icon="SearchX"
    title="No questions or answers here"
    detail="A post must lie in the chosen period, and have every chosen tag."
  />
  <!-- What stops the overview stops every part, and is said once. -->
  <template v-else-if="!parts.overview.failure.value">
    <ReportSection v-slot="{ result }" title="Answer latency" :query="parts.latency">
      <WaitFigures :latency="result" />
      <WaitHistogramCard :latency="result" />
      <AnsweredWithinCard :latency="result" />
      <WaitTrendCard :by-month="result.latencyByMonth" />
      <WaitByTagCard :by-tag="result.latencyByTag" />
    </ReportSection>

    <ReportSection v-slot="{ result }" title="Best time to ask" :query="parts.timing">
      <BestTimeCard :timing="result" />
      <RhythmCard by="weekday" :questions="result.questionsByWeekday" :answers="result.answersByWeekday" />
      <RhythmCard by="hour" :questions="result.questionsByHour" :answers="result.answersByHour" />
    </ReportSection>

    <ReportSection v-slot="{ result }" title="Tags" :query="parts.tags">
      <TagCountsCard :tags="result" />
      <TagTrendsCard :tags="result" />
    </ReportSection>

    <ReportSection v-slot="{ result }" title="Rankings" :query="parts.rankings">
      <PostRankings :rankings="result" />
      <UserRankings :rankings="result" />
    </ReportSection>
  </template>
</template>

<style scoped>
.empty {
  margin-top: 32px;
}
</style>

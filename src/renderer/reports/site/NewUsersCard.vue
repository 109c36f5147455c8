<script setup lang="ts">
import { computed, ref } from 'vue'
import type { Overview } from '../../../contract/stack-exchange.ts'
import SegmentedControl from '../../ui/SegmentedControl.vue'
import { countSeries } from '../counts.ts'
import { monthlyPlot, monthName } from '../months.ts'
import ReportCard from '../ReportCard.vue'
import { useSite } from './context.ts'
import MonthChart from './MonthChart.vue'

const KINDS = { accounts: 'Accounts', authors: 'Authors' }

const { months } = defineProps<{ months: Overview['months'] }>()
const { live, settings } = useSite()
const chosen = ref<keyof typeof KINDS>()
const hasAccounts = computed(() => months[0].newUsers !== null)
const kind = computed({
  get: () =>
    hasAccounts.value ? (chosen.value ?? (settings.value.tags.length ? 'authors' : 'accounts')) : 'authors',
  set: (value) => (chosen.value = value),
})
const byAccount = computed(() => kind.value === 'accounts')

const names = computed(() => months.map(({ month }) => month))
const plot = computed(() => {
  const counts = months.map(({ newUsers, newAuthors }) => (byAccount.value ? (newUsers ?? 0) : newAuthors))
  const noun = byAccount.value ? 'new account' : 'new author'
  return monthlyPlot(names.value, [countSeries(noun, 'bar', 'var(--bar)', counts)])
})

function pick(index: number): void {
  const { month } = months[index]
  if (byAccount.value) return live.value?.showUsers?.(month)
  const mark = { posts: 'questions', month, firstOfAuthor: true } as const
  live.value?.showRows(`Authors’ first posts in ${monthName(month)}`, mark, { period: null })
}
</script>

<template>
  <ReportCard
    title="New users"
    :columns="4"
    :note="byAccount ? 'By the month in which the account was made.' : 'By the month of their first post.'"
  >
    <template #controls>
      <SegmentedControl v-if="hasAccounts" v-model="kind" label="Count new" :options="KINDS" />
    </template>
    <MonthChart
      label="New users per month"
      :months="names"
      :plot
      :pick="(byAccount ? live?.showUsers : live) && pick"
      all-months
    />
  </ReportCard>
</template>

<script setup lang="ts">
import { computed } from 'vue'
import type { Overview } from '../../../contract/stack-exchange.ts'
import { counted, formatCount, formatMean, formatShare } from '../../ui/format.ts'
import type { Figure } from '../figure.ts'
import FigureList from '../FigureList.vue'
import { useSite } from './context.ts'
import { formatWait, NO_VALUE } from './waits.ts'

const STATUSES = {
  answered: 'Answered',
  accepted: 'Accepted',
  unanswered: 'Unanswered',
  favourited: 'Favourited',
} as const

const { overview } = defineProps<{ overview: Overview }>()
const { parts, live, opener } = useSite()

const totals = computed<Figure[]>(() => {
  const { questions, answers, users, authors } = overview
  const showUsers = live.value?.showUsers
  return [
    {
      name: 'Typical wait',
      value: formatWait(parts.latency.result.value?.firstAnswer.medianSeconds ?? null),
      detail: 'median, to the first answer',
      leads: true,
      stale: parts.latency.loading.value,
    },
    {
      name: 'Questions',
      value: formatCount(questions),
      showRows: opener(questions, 'Questions', { posts: 'questions' }),
    },
    {
      name: 'Answers',
      value: formatCount(answers),
      showRows: opener(answers, 'Answers', { posts: 'answers' }),
    },
    {
      name: 'Users',
      value: users === null ? NO_VALUE : formatCount(users),
      detail: counted(authors, 'author'),
      showRows: users && showUsers ? () => showUsers() : undefined,
    },
  ]
})

const statuses = computed<Figure[]>(() =>
  (Object.keys(STATUSES) as (keyof typeof STATUSES)[]).flatMap((status) => {
    const [name, count] = [STATUSES[status], overview[status]]
    if (count === null) return []
    const showRows = opener(count, `${name} questions`, { posts: 'questions', status })
    return { name, value: formatCount(count), detail: formatShare(count, overview.questions), showRows }
  }),
)

const means = computed(() =>
  Object.entries({
    answers: overview.meanAnswers,
    comments: overview.meanComments,
    views: overview.meanViews,
  })
    .map(([noun, mean]) => `${formatMean(mean ?? 0)} ${noun}`)
    .join(' · '),
)
</script>

<template>
  <div class="card stack">
    <FigureList :figures="[...totals, ...statuses]" />
    <p v-if="overview.questions || overview.undatedPosts" class="row muted">
      <span v-if="overview.questions" class="grow">Mean per question: {{ means }}</span>
      <span v-if="overview.undatedPosts" class="warning">
        {{ counted(overview.undatedPosts, 'post') }} with no valid date left out
      </span>
    </p>
  </div>
</template>

<style scoped>
p {
  padding-top: 8px;
  border-top: 1px solid var(--line-soft);
}
</style>

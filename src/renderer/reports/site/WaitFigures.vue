<script setup lang="ts">
import { computed } from 'vue'
import type { Latency } from '../../../contract/stack-exchange.ts'
import { counted, formatCount } from '../../ui/format.ts'
import type { Figure } from '../figure.ts'
import FigureList from '../FigureList.vue'
import { useSite } from './context.ts'
import { formatWait } from './waits.ts'

const STATISTICS = {
  medianSeconds: 'Median',
  meanSeconds: 'Mean',
  p90Seconds: '90th percentile',
  p99Seconds: '99th percentile',
} as const
const ANY_WAIT = { aboveSeconds: 0, upToSeconds: null }

const { latency } = defineProps<{ latency: Latency }>()
const { opener } = useSite()
const first = computed(() => latency.firstAnswer)

const statistics = computed<Figure[]>(() =>
  (['meanSeconds', 'p90Seconds', 'p99Seconds'] as const).map((key) => ({
    name: STATISTICS[key],
    value: formatWait(first.value[key]),
    detail: `accepted: ${formatWait(latency.acceptedAnswer[key])}`,
  })),
)

const accepted = computed<Figure>(() => {
  const { count, medianSeconds } = latency.acceptedAnswer
  const mark = { posts: 'questions', acceptedWait: ANY_WAIT } as const
  return {
    name: 'Median to accepted answer',
    value: formatWait(medianSeconds),
    detail: counted(count, 'question'),
    showRows: opener(count, 'Questions with a wait for the accepted answer', mark),
  }
})

const unused = computed<Figure[]>(() => {
  const { answersNotAfterQuestion: answers, questionsWithoutWait: questions } = first.value
  return [
    {
      name: 'Answers dated at or before their question',
      value: formatCount(answers),
      showRows: opener(answers, 'Answers dated at or before their question', {
        posts: 'answers',
        status: 'not-after-question',
      }),
    },
    {
      name: 'Questions with only such answers',
      value: formatCount(questions),
      showRows: opener(questions, 'Questions answered with no wait', {
        posts: 'questions',
        status: 'without-wait',
      }),
    },
  ]
})
</script>

<template>
  <div class="card waits">
    <dl class="median">
      <dt class="caption">Median wait for the first answer</dt>
      <dd class="value accent" aria-label="Median wait">{{ formatWait(first.medianSeconds) }}</dd>
      <dd v-if="first.count === 0" class="muted">No question here has an answer dated after it.</dd>
      <dd v-else class="muted">
        Half of the {{ counted(first.count, 'question') }} with a wait had an answer by then.
      </dd>
    </dl>
    <FigureList :figures="[...statistics, accepted]" />
    <div class="unused row">
      <FigureList :figures="unused" minor />
      <p class="grow small muted">
        Merges and instant self-answers. They count as answers, but give no wait.
      </p>
    </div>
  </div>
</template>

<style scoped>
.waits {
  display: grid;
  grid-template-columns: 240px minmax(0, 1fr);
  gap: 10px 24px;

  @container (width < 640px) {
    display: flex;
    flex-direction: column;

    > .median {
      border: 0;
    }
  }
}

.median {
  grid-row: span 2;
  padding-right: 20px;
  border-right: 1px solid var(--line-soft);
}

.value {
  font-size: var(--hero);
  font-weight: 600;
  letter-spacing: -0.03em;
}

.unused {
  flex-wrap: wrap;
  gap: 4px 20px;
  padding-top: 10px;
  border-top: 1px solid var(--line-soft);

  > p {
    flex-basis: 180px;
  }
}
</style>

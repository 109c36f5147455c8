<script setup lang="ts">
import { computed, reactive, ref, watch } from 'vue'
import { type Feed, isCollector } from '../../contract/feeds/feed.ts'
import {
  clockTime,
  cronOf,
  LAST_MONTH_DAY,
  MINUTE_STEPS,
  type Rhythm,
  rhythmOf,
  scheduleWords,
  USUAL_RHYTHM,
  WEEKDAYS,
} from '../../contract/feeds/schedule.ts'
import { api } from '../connection/client.ts'
import { unhurried, useQuery } from '../connection/use-query.ts'
import { formatMoment } from '../ui/format.ts'
import FailureBox from './FailureBox.vue'
import { useFeeds } from './feeds.ts'
import SchedulerLine from './SchedulerLine.vue'

const CHOICES: Record<Rhythm['every'] | 'never' | 'cron', string> = {
  never: 'Only when I say',
  minutes: 'Every few minutes',
  hour: 'Every hour',
  day: 'Every day',
  weekday: 'Monday to Friday',
  week: 'Every week',
  month: 'Every month',
  cron: 'By a cron expression',
}

const { feed } = defineProps<{ feed: Feed }>()
const schedule = defineModel<string>()
const feeds = useFeeds()
const saved = computed(() => feeds.byId.get(feed.id))

const found = schedule.value === undefined ? undefined : rhythmOf(schedule.value)
const rhythm = reactive({ ...(found ?? USUAL_RHYTHM) })
const choice = ref<keyof typeof CHOICES>(found?.every ?? (schedule.value === undefined ? 'never' : 'cron'))
const cron = ref(schedule.value ?? cronOf(rhythm))
const time = computed({
  get: () => clockTime(rhythm),
  set: (text) => text && ([rhythm.hour, rhythm.minute] = text.split(':').map(Number)),
})

watch([choice, rhythm, cron], ([every]) => {
  if (every !== 'never' && every !== 'cron') cron.value = cronOf({ ...rhythm, every })
  schedule.value = every === 'never' ? undefined : cron.value.trim().replace(/\s+/g, ' ')
})

const { result: times, failure } = useQuery(
  () => schedule.value,
  unhurried(async (given?: string) => (given === undefined ? [] : api.scheduleTimes(given))),
)
</script>

<template>
  <div class="feed-form">
    <section>
      <h3>While Sluice is open</h3>
      <div class="form">
        <label>
          <span>Runs</span>
          <select v-model="choice" class="field" aria-label="Runs">
            <option v-for="(label, value) in CHOICES" :key="value" :value>{{ label }}</option>
          </select>
        </label>
        <label v-if="choice === 'minutes'">
          <span>Minutes apart</span>
          <select v-model="rhythm.step" class="field">
            <option v-for="value in MINUTE_STEPS" :key="value" :value>{{ value }}</option>
          </select>
        </label>
        <label v-else-if="choice === 'hour'">
          <span>At minute</span>
          <select v-model="rhythm.minute" class="field">
            <option v-for="(_, value) in 60" :key="value" :value>{{ value }}</option>
          </select>
        </label>
        <label v-else-if="choice === 'week'">
          <span>On</span>
          <select v-model="rhythm.weekday" class="field">
            <option v-for="(label, value) in WEEKDAYS" :key="value" :value>{{ label }}</option>
          </select>
        </label>
        <label v-else-if="choice === 'month'">
          <span>On day</span>
          <select v-model="rhythm.day" class="field">
            <option v-for="value in LAST_MONTH_DAY" :key="value" :value>{{ value }}</option>
          </select>
        </label>
        <template v-else-if="choice === 'cron'">
          <label><span>Expression</span><input v-model="cron" class="field mono" spellcheck="false" /></label>
          <p class="hint">Minute, hour, day, month and weekday, such as 30 6 * * 1-5.</p>
        </template>
        <label v-if="['day', 'weekday', 'week', 'month'].includes(choice)">
          <span>At</span><input v-model="time" class="field" type="time" required />
        </label>
      </div>
      <FailureBox v-if="failure" :failure />
      <template v-else-if="schedule && times?.length">
        <p role="status" aria-label="Next runs">
          <strong>{{ scheduleWords(schedule) }}</strong>
          <br />
          <span class="muted">Next: {{ times.map(formatMoment).join(' · ') }}</span>
        </p>
        <p class="hint">
          By this computer’s clock. Times that were missed are made up for by one run when Sluice starts.
          <template v-if="isCollector(feed)"
            >On a schedule, a collector takes what is there and ends.</template
          >
        </p>
      </template>
      <p v-else-if="isCollector(feed)" class="hint">
        A collector needs no schedule. Once started, it runs until you stop it, and starts again with Sluice.
      </p>
      <p v-if="saved?.isPaused" class="row">
        <span class="warning">This feed is paused.</span>
        <button
          class="button compact"
          @click="feeds.change('It was not resumed', () => api.pauseFeed(feed.id, false))"
        >
          Resume
        </button>
      </p>
    </section>
    <section v-if="schedule && !failure">
      <h3>While Sluice is closed</h3>
      <SchedulerLine v-if="saved?.schedule === schedule" :feed="saved" />
      <p v-else class="muted">Save the feed to get a line for cron or Task Scheduler.</p>
    </section>
  </div>
</template>

<style scoped>
.form .field {
  max-width: 240px;
}
</style>

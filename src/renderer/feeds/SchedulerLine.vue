<script setup lang="ts">
import { Copy } from '@lucide/vue'
import { computed, ref } from 'vue'
import type { Feed } from '../../contract/feeds/feed.ts'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import { copyText } from '../data/copy.ts'
import SegmentedControl from '../ui/SegmentedControl.vue'
import FailureBox from './FailureBox.vue'

const SCHEDULERS = { cron: 'cron', taskScheduler: 'Task Scheduler' }

const { feed } = defineProps<{ feed: Feed }>()
const scheduler = ref<keyof typeof SCHEDULERS>(
  navigator.userAgent.includes('Windows') ? 'taskScheduler' : 'cron',
)
const { result: lines, failure } = useQuery(
  () => [feed.name, feed.schedule, feed.settings],
  () => api.schedulerLines(feed.id),
)
const line = computed(() => lines.value?.[scheduler.value] ?? '')
</script>

<template>
  <FailureBox v-if="failure" :failure />
  <template v-else-if="lines">
    <div class="row">
      <SegmentedControl v-model="scheduler" label="Scheduler" :options="SCHEDULERS" />
      <span class="grow" />
      <button class="button" @click="copyText('the line', () => line)"><Copy /> Copy</button>
    </div>
    <code class="code selectable">{{ line }}</code>
    <p class="hint">
      {{ scheduler === 'cron' ? 'Add it with crontab -e.' : 'Run it once in PowerShell.' }}
      It follows later changes to the settings, but not to the schedule or a pause. Its runs show in the
      history, and never overlap with the window’s.
    </p>
    <p v-if="scheduler === 'taskScheduler' && !lines.hasTrigger" class="small warning">
      The line cannot spell this schedule. Add the task’s trigger in Task Scheduler.
    </p>
    <p v-for="{ name, label } in lines.variables" :key="name" class="hint">
      {{ label }} comes from <span class="mono selectable">{{ name }}</span>
    </p>
  </template>
</template>

<script setup lang="ts">
import { Ban, CircleAlert, CircleCheck, Clock, LoaderCircle } from '@lucide/vue'
import { computed } from 'vue'
import type { BatchItem, Job } from '../../contract/jobs.ts'
import JobProgress from '../jobs/JobProgress.vue'
import FailureText from '../ui/FailureText.vue'
import { counted, fileName, formatBytes } from '../ui/format.ts'
import CaveatList from './CaveatList.vue'

const ICONS = {
  waiting: [Clock, 'faint'],
  running: [LoaderCircle, 'spin accent'],
  done: [CircleCheck, 'accent'],
  failed: [CircleAlert, 'danger'],
  cancelled: [Ban, 'faint'],
} as const

/** `job` is the one that the batch is running. If `brief`, it keeps to one line. */
const { item } = defineProps<{ item: BatchItem; job?: Job; brief?: boolean }>()
const emit = defineEmits<{ cancel: [] }>()

const failure = computed(() =>
  item.failure?.kind === 'exists'
    ? { ...item.failure, advice: 'Convert into another folder, or tick “Replace outputs that exist”.' }
    : item.failure,
)
const notices = computed(() => {
  if (!item.conversion) return []
  const { rows, rejectsPath, notices } = item.conversion
  const message =
    rejectsPath && `Set aside ${counted(rows.setAside, 'row')}, listed in ${fileName(rejectsPath)}.`
  return message ? [{ level: 'warning' as const, message }, ...notices] : notices
})
</script>

<template>
  <div class="queued" role="group" :aria-label="item.name">
    <div class="line row">
      <component :is="ICONS[item.state][0]" :class="ICONS[item.state][1]" />
      <strong class="cut" :title="item.name">{{ item.name }}</strong>
      <JobProgress v-if="item.state === 'running' && job" :job />
      <template v-else>
        <span class="cut grow muted" :title="item.path">
          {{
            item.failure
              ? brief
                ? item.failure.message
                : 'Failed'
              : item.state === 'cancelled'
                ? 'Cancelled'
                : `→ ${fileName(item.path)}`
          }}
        </span>
      </template>
      <span
        v-if="item.isTakenOver"
        class="tag"
        title="It was converted before the interruption, and has not changed"
        >taken over</span
      >
      <span v-if="item.conversion" class="size muted figures">
        {{ counted(item.conversion.rows.kept, 'row') }} · {{ formatBytes(item.conversion.outputBytes) }}
      </span>
      <button
        v-if="item.state === 'waiting' || item.state === 'running'"
        class="button compact"
        @click="emit('cancel')"
      >
        Cancel
      </button>
    </div>
    <FailureText v-if="failure && !brief" class="failure" :failure />
    <CaveatList
      v-else-if="item.conversion && !brief"
      class="caveats small"
      :caveats="item.conversion.caveats"
      :notices
    />
  </div>
</template>

<style scoped>
.queued {
  padding: 5px 6px 5px 0;
  border-top: 1px solid var(--line-soft);
}

.line {
  min-height: 24px;
}

strong {
  flex: none;
  width: 32%;
  font-weight: 500;
}

.size {
  flex: none;
}

.failure {
  margin: 2px 0 2px 23px;
  padding: 5px 8px;
  border-radius: var(--radius);
  background: var(--danger-soft);
}

.caveats {
  margin-left: 23px;
}
</style>

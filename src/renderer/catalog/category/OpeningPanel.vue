<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue'
import { computed, onUnmounted, reactive, ref, watchEffect } from 'vue'
import type { CategorySummary } from '../../../contract/catalog.ts'
import { isBucketUrl } from '../../../contract/feeds/bucket.ts'
import type { DateRange } from '../../../contract/recipe.ts'
import { api } from '../../connection/client.ts'
import { useQuery } from '../../connection/use-query.ts'
import FailureText from '../../ui/FailureText.vue'
import { counted, formatBytes, formatCount } from '../../ui/format.ts'
import ProgressBar from '../../ui/ProgressBar.vue'
import type { Category } from './use-category.ts'

const DATE = String.raw`\d{4}(-\d\d(-\d\d( \d\d(:\d\d(:\d\d)?)?)?)?)?`
const ENDS = [
  { end: 'from', label: 'From', limit: 'first' },
  { end: 'to', label: 'To', limit: 'last' },
] as const
const EXTRAS = [
  { option: 'fileColumn', label: 'Each row’s file', column: 'source_file' },
  { option: 'fileDateColumn', label: 'That file’s date', column: 'file_date' },
] as const

const { category } = defineProps<{ category: Category; summary: CategorySummary; isOnCluster: boolean }>()
const range = defineModel<DateRange>('range', { required: true })
const { canRead, settings } = category

/** What was to be measured. Another range or other files go back to the estimate. */
const measured = ref<string>()
const subject = computed(() => JSON.stringify([range.value, category.version()]))
const exact = computed(() => measured.value === subject.value)
const {
  result: estimate,
  failure,
  loading,
} = useQuery(
  () => [subject.value, exact.value],
  () => (canRead.value ? api.estimate(category.name, range.value, exact.value) : undefined),
)
// A newer request is what ends a measurement.
onUnmounted(
  () => exact.value && loading.value && api.estimate(category.name, range.value, false).catch(console.warn),
)
const isShort = computed(() => estimate.value && estimate.value.neededBytes > estimate.value.freeBytes)

// Kept apart from the range, or an answer that arrives would undo the typing.
const typed = reactive({ from: '', to: '' })
for (const { end } of ENDS) watchEffect(() => (typed[end] = range.value[end] ?? ''))

function changeEnd(end: keyof DateRange, { target }: Event): void {
  const input = target as HTMLInputElement
  if (input.reportValidity()) range.value = { ...range.value, [end]: input.value || undefined }
}
</script>

<template>
  <aside class="inspector" aria-label="Before opening">
    <section v-if="summary.first || range.from || range.to" class="stack">
      <div class="row">
        <h3 class="grow">Dates to open</h3>
        <button v-if="range.from || range.to" class="link small" @click="range = {}">All</button>
      </div>
      <div class="form">
        <label v-for="{ end, label, limit } in ENDS" :key="end">
          <span>{{ label }}</span>
          <input
            v-model="typed[end]"
            class="field"
            :pattern="DATE"
            title="Such as 2014, 2014-09, 2014-09-01 or 2014-09-01 05"
            :placeholder="summary[limit] ?? ''"
            @change="changeEnd(end, $event)"
          />
        </label>
      </div>
      <p v-if="estimate?.undated" class="small warning">
        Leaves out {{ counted(estimate.undated, 'file') }} without a date.
      </p>
    </section>

    <section class="stack">
      <h3>Add columns</h3>
      <label v-for="{ option, label, column } in EXTRAS" :key="option" class="row">
        <input
          type="checkbox"
          :checked="settings.read[option]"
          @change="category.changeRead({ [option]: !settings.read[option] || undefined })"
        />
        <span class="grow">{{ label }}</span>
        <span class="mono faint">{{ column }}</span>
      </label>
    </section>

    <section class="stack" :aria-busy="loading">
      <h3>What it takes</h3>
      <FailureText v-if="failure" class="danger" role="alert" :failure />
      <template v-else-if="estimate">
        <dl class="form">
          <dt>Files</dt>
          <dd aria-label="Files to read">{{ formatCount(estimate.files) }}</dd>
          <dt>{{ isBucketUrl(category.name.store) ? 'In the bucket' : 'On disk' }}</dt>
          <dd>{{ formatBytes(estimate.packedBytes) }}</dd>
          <dt>Unpacked</dt>
          <dd aria-label="Unpacked" :title="`${formatCount(estimate.unpacked.bytes)} bytes`">
            {{ formatBytes(estimate.unpacked.bytes) }}
            <span class="tag">{{ estimate.unpacked.isExact ? 'exact' : 'estimate' }}</span>
          </dd>
        </dl>
        <p v-if="exact && loading" class="measure row small muted" role="status">
          <LoaderCircle class="spin accent" /> Measuring
          <button class="link" @click="measured = undefined">Stop</button>
        </p>
        <button
          v-else-if="!estimate.unpacked.isExact"
          class="measure link small"
          :title="
            isBucketUrl(category.name.store)
              ? 'Fetches the objects and unpacks them'
              : 'Unpacks the files and writes nothing'
          "
          @click="measured = subject"
        >
          Measure exactly
        </button>
        <p v-if="isOnCluster" class="small muted">
          The executors read the files, and the table stays in the cluster’s storage.
        </p>
        <template v-else>
          <dl class="form">
            <dt>Room needed</dt>
            <dd aria-label="Room needed">about {{ formatBytes(estimate.neededBytes) }}</dd>
            <dt>Free disk</dt>
            <dd aria-label="Free disk" :class="{ danger: isShort }">{{ formatBytes(estimate.freeBytes) }}</dd>
          </dl>
          <ProgressBar
            label="Share of the free disk needed"
            :fraction="Math.min(estimate.neededBytes / (estimate.freeBytes || 1), 1)"
          />
          <p v-if="isShort" class="small danger" role="alert">
            The workspace’s disk has too little room. Open fewer dates, or free some space first.
          </p>
        </template>
      </template>
      <p v-else class="muted">{{ loading ? 'Estimating…' : 'No file can be read now.' }}</p>
    </section>
  </aside>
</template>

<style scoped>
.measure {
  align-self: end;
  margin-top: -4px;
}
</style>

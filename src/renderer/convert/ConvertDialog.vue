<script setup lang="ts">
import { ChartBar } from '@lucide/vue'
import { computed, ref, shallowRef, watch } from 'vue'
import { typeLabel } from '../../contract/columns.ts'
import type { Dataset } from '../../contract/dataset.ts'
import { type Failure, toFailure } from '../../contract/errors.ts'
import { outputStem } from '../../contract/output-names.ts'
import { isPartitioned, type Output, outputExtension } from '../../contract/recipe.ts'
import { useFormatComparison } from '../compare-formats/format-comparison.ts'
import { api, desktop } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import JobProgress from '../jobs/JobProgress.vue'
import { useJobs } from '../jobs/jobs.ts'
import CheckList from '../ui/CheckList.vue'
import { plural } from '../ui/format.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import { useView } from '../view/use-view.ts'
import CheckOption from './CheckOption.vue'
import { useOutputSettings } from './conversion.ts'
import ConversionResult from './ConversionResult.vue'
import './convert.css'
import MoreSettings from './MoreSettings.vue'
import OutputOptions from './OutputOptions.vue'
import PlanPanel from './PlanPanel.vue'

const { dataset } = defineProps<{ dataset: Dataset }>()
const emit = defineEmits<{ close: [] }>()
const { view, isFiltered } = useView()
const comparison = useFormatComparison()
const jobs = useJobs()
const { tuning, settings: chosenSettings } = useOutputSettings()

// Taken once: the dataset is replaced whenever any dataset changes.
const { id, columns, layout } = dataset
const chosen = shallowRef(new Set(columns))
const names = computed(() => columns.filter((column) => chosen.value.has(column)).map(({ name }) => name))

const wantsShape = ref(false)
const mayKeepShape = computed(
  () =>
    (layout.format === 'xml' || layout.format === 'json') &&
    !layout.settings.nested &&
    ['json', 'jsonl'].includes(chosenSettings.value.format),
)
/** The source is then read again, into other columns than those shown. */
const keepsShape = computed(() => mayKeepShape.value && wantsShape.value)
const settings = computed(() =>
  keepsShape.value ? { ...chosenSettings.value, sort: [], flat: false } : chosenSettings.value,
)

const {
  result: plan,
  failure: planFailure,
  loading,
} = useQuery(
  () => ({
    names: keepsShape.value ? columns.map(({ name }) => name) : names.value,
    settings: settings.value,
  }),
  (asked) => api.planConversion(id, asked.names, asked.settings),
)
const fields = computed(() => plan.value?.fields ?? [])
const refusal = computed(() => planFailure.value ?? plan.value?.refusal)
const caveats = computed(() => {
  if (!keepsShape.value) return plan.value?.caveats
  const message =
    'The source is read again, and every field is written in its place in the record, under its own name.'
  const ofTable = plan.value?.caveats.map(({ level, message }) => ({ level, message })) ?? []
  return [{ level: 'changed' as const, message }, ...ofTable]
})

const attempt = shallowRef<{ output: Output; jobId?: string; failure?: Failure }>()
const job = computed(() => jobs.byId.get(attempt.value?.jobId ?? ''))
const running = computed(() => job.value?.state === 'running')
const result = computed(() => job.value?.conversion)
const failure = computed(() => {
  const cause = attempt.value?.failure ?? job.value?.failure
  return cause?.kind === 'exists' ? { ...cause, advice: 'Replace it, or convert to another name.' } : cause
})

const description = computed(() => {
  const order = settings.value.sort?.length ? 'sorted' : 'in the source’s order'
  const ignored =
    isFiltered.value || view.value.sort.length > 0 ? ' The grid’s filters and order do not apply.' : ''
  return `All ${plural(dataset.rows.kept, 'row')}, ${order}.${ignored}`
})

// The tray need not repeat an outcome that this dialog shows.
watch(job, (now) => now && !running.value && jobs.dismiss(now))
// A failure is about the choices that it was tried with.
watch([settings, names], () => (attempt.value = undefined))

async function convert(output: Output): Promise<void> {
  try {
    const started = await api.convert(id, keepsShape.value ? 'nested' : names.value, output)
    jobs.track(started)
    attempt.value = { output, jobId: started.id }
  } catch (error) {
    attempt.value = { output, failure: toFailure(error) }
  }
}

async function chooseAndConvert(): Promise<void> {
  const [stem, { format, codec }] = [outputStem(dataset.name), settings.value]
  const target = await (isPartitioned(settings.value)
    ? desktop.call('chooseNewFolder', stem).then((path) => path && { path })
    : desktop.call('chooseSaveTarget', stem, outputExtension(format, codec)))
  if (target) await convert({ ...settings.value, ...target })
}

function compare(): void {
  emit('close')
  comparison.setUp(id)
}
</script>

<template>
  <ModalDialog
    :title="`Convert ${dataset.name}`"
    :description
    :width="running || result ? 520 : 820"
    @close="emit('close')"
  >
    <ConversionResult v-if="result" :conversion="result" />
    <div v-else-if="job && running" class="stack"><JobProgress :job /></div>
    <template v-else>
      <div class="convert-choices">
        <section class="stack" :class="{ unused: keepsShape }" :inert="keepsShape">
          <h3>Columns</h3>
          <CheckList v-slot="{ item }" v-model="chosen" :items="columns" noun="columns">{{
            typeLabel(item.type)
          }}</CheckList>
        </section>
        <OutputOptions>
          <CheckOption
            v-if="mayKeepShape"
            v-model="wantsShape"
            label="Keep each record’s shape"
            hint="Writes inner parts as nested objects and arrays, in place of these columns."
          />
          <CheckOption
            v-if="plan?.hasStructs && !keepsShape"
            v-model="tuning.flat"
            label="Flatten"
            hint="Gives each field of a nested record a column of its own. Lists stay lists."
          />
          <div v-if="settings.format === 'sequencefile'" class="form">
            <label>
              <span>Key</span>
              <select v-model="tuning.keyColumn" class="field" aria-label="Key">
                <option :value="undefined">
                  {{ fields.length === 2 ? 'The first column' : 'The row’s number' }}
                </option>
                <option v-for="{ name } in fields" :key="name" :value="name">{{ name }}</option>
              </select>
            </label>
          </div>
          <MoreSettings v-if="!keepsShape" :fields :tuning @change="Object.assign(tuning, $event)" />
        </OutputOptions>
      </div>
      <PlanPanel :caveats :failure="refusal ?? failure" all-clear="Every value is written as it is.">
        <button
          v-if="failure?.kind === 'exists' && attempt && !attempt.output.replace"
          class="button"
          @click="convert({ ...attempt.output, replace: true })"
        >
          Replace
        </button>
      </PlanPanel>
    </template>

    <template #actions>
      <template v-if="result">
        <button class="button" @click="desktop.call('showInFolder', result.path)">Show in folder</button>
        <button class="button primary" @click="emit('close')">Done</button>
      </template>
      <template v-else-if="job && running">
        <button class="button" @click="jobs.cancel(job)">Cancel</button>
        <button class="button" @click="emit('close')">Continue in the background</button>
      </template>
      <template v-else>
        <button class="button quiet" @click="compare"><ChartBar /> Compare formats…</button>
        <span class="grow" />
        <button class="button" @click="emit('close')">Cancel</button>
        <button class="button primary" :disabled="loading || !!refusal" @click="chooseAndConvert">
          Save as…
        </button>
      </template>
    </template>
  </ModalDialog>
</template>

<style scoped>
.unused {
  opacity: 0.4;
}
</style>

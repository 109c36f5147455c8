<script setup lang="ts">
import { computed, shallowRef, watch } from 'vue'
import { typeLabel } from '../../contract/columns.ts'
import type { Dataset } from '../../contract/dataset.ts'
import type { Failure } from '../../contract/errors.ts'
import type { Output } from '../../contract/recipe.ts'
import { desktop } from '../connection/client.ts'
import JobProgress from '../jobs/JobProgress.vue'
import { useJobs } from '../jobs/jobs.ts'
import CheckList from '../ui/CheckList.vue'
import FailureText from '../ui/FailureText.vue'
import { plural } from '../ui/format.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import { useView } from '../view/use-view.ts'
import { useConversion } from './conversion.ts'
import ConversionResult from './ConversionResult.vue'
import OutputOptions from './OutputOptions.vue'

const { dataset } = defineProps<{ dataset: Dataset }>()
const emit = defineEmits<{ close: [] }>()
const { view, isFiltered } = useView()
const conversion = useConversion()
const jobs = useJobs()

// Taken once: the dataset is replaced whenever any dataset changes.
const { columns } = dataset
const chosen = shallowRef(new Set(columns))
const attempt = shallowRef<{ output: Output; jobId?: string; failure?: Failure }>()
const job = computed(() => jobs.byId.get(attempt.value?.jobId ?? ''))
const failure = computed(() => attempt.value?.failure ?? job.value?.failure)
const running = computed(() => job.value?.state === 'running')
const result = computed(() => job.value?.conversion)

const description = computed(() => {
  const ignored =
    isFiltered.value || view.value.sort.length > 0 ? ' The grid’s filters and order do not apply.' : ''
  return `All ${plural(dataset.rows.kept, 'row')}, in the source’s order.${ignored}`
})

// The tray need not repeat an outcome that this dialog shows.
watch(job, (now) => now && !running.value && jobs.dismiss(now))

async function convert(output: Output | null): Promise<void> {
  if (!output) return
  const names = columns.filter((column) => chosen.value.has(column)).map(({ name }) => name)
  const started = await conversion.start(dataset.id, names, output)
  attempt.value = 'id' in started ? { output, jobId: started.id } : { output, failure: started }
}

const chooseAndConvert = async (): Promise<void> => convert(await conversion.chooseOutput(dataset.name))
</script>

<template>
  <ModalDialog
    :title="`Convert ${dataset.name}`"
    :description
    :width="running || result ? 520 : 740"
    @close="emit('close')"
  >
    <ConversionResult v-if="result" :conversion="result" />
    <div v-else-if="job && running" class="stack"><JobProgress :job /></div>
    <template v-else>
      <div class="choices">
        <section class="stack">
          <h3>Columns</h3>
          <CheckList v-slot="{ item }" v-model="chosen" :items="columns" noun="columns">{{
            typeLabel(item.type)
          }}</CheckList>
        </section>
        <OutputOptions />
      </div>
      <div v-if="attempt && failure" class="failure row" role="alert">
        <FailureText
          class="grow"
          :failure="
            failure.kind === 'exists'
              ? { ...failure, advice: 'Replace it, or convert to another name.' }
              : failure
          "
        />
        <button
          v-if="failure.kind === 'exists' && !attempt.output.replace"
          class="button"
          @click="convert({ ...attempt.output, replace: true })"
        >
          Replace
        </button>
      </div>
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
        <button class="button" @click="emit('close')">Cancel</button>
        <button class="button primary" :disabled="chosen.size === 0" @click="chooseAndConvert">
          Save as…
        </button>
      </template>
    </template>
  </ModalDialog>
</template>

<style scoped>
.choices {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 340px;
  gap: 24px;
}

.failure {
  position: sticky;
  bottom: -10px;
  padding: 10px 12px;
  border-radius: var(--radius);
  background: linear-gradient(var(--danger-soft) 0 0) var(--raised);
}
</style>

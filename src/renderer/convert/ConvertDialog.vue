<script setup lang="ts">
import { ChartBar, ScrollText } from '@lucide/vue'
import { computed, ref, shallowRef, watch } from 'vue'
import { typeLabel } from '../../contract/columns.ts'
import type { Dataset } from '../../contract/dataset.ts'
import type { Failure } from '../../contract/errors.ts'
import { outputStem } from '../../contract/output-names.ts'
import { isPartitioned, type Output, outputExtension } from '../../contract/recipe.ts'
import DatasetRunOn from '../cluster/DatasetRunOn.vue'
import { useFormatComparison } from '../compare-formats/format-comparison.ts'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { recipeOf } from '../recipes/from-analysis.ts'
import { useRecipes } from '../recipes/recipes.ts'
import ToBucketButton from '../s3/ToBucketButton.vue'
import CheckList from '../ui/CheckList.vue'
import { counted } from '../ui/format.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import { useView } from '../view/use-view.ts'
import { chooseOutput, useAttempt } from './attempt.ts'
import AttemptActions from './AttemptActions.vue'
import AttemptState from './AttemptState.vue'
import CheckOption from './CheckOption.vue'
import { useOutputSettings } from './conversion.ts'
import './convert.css'
import MoreSettings from './MoreSettings.vue'
import OutputOptions from './OutputOptions.vue'
import PlanPanel from './PlanPanel.vue'

const IN_PARTS = ' The executors write a folder of parts, so choose a place that they reach.'

const { dataset } = defineProps<{ dataset: Dataset }>()
const emit = defineEmits<{ close: [] }>()
const { view, columns: shownColumns, shown, total, analysis, isFiltered } = useView()
const comparison = useFormatComparison()
const datasets = useDatasets()
const recipes = useRecipes()
const { tuning, settings: chosenSettings } = useOutputSettings()

// Taken once: the dataset is replaced whenever any dataset changes.
const { id, layout } = dataset
const { cluster } = dataset.source
const [columns, steps, halt] = [shownColumns.value, view.value.steps ?? [], shown.value?.halt]
const chosen = shallowRef(new Set(columns))
const names = computed(() => columns.filter((column) => chosen.value.has(column)).map(({ name }) => name))

const wantsShape = ref(false)
const mayKeepShape = computed(
  () =>
    steps.length === 0 &&
    !cluster &&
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
  (asked) => api.planConversion(id, asked.names, asked.settings, steps),
)
const fields = computed(() => plan.value?.fields ?? [])
/** What is shown then is the result of only some steps. */
const unfit: Failure | undefined = halt && {
  kind: 'usage',
  message: halt.failure?.message ?? `Step ${halt.index + 1} is not finished.`,
  advice: 'Change that step, or turn it off.',
}
const refusal = computed(() => unfit ?? planFailure.value ?? plan.value?.refusal)
const caveats = computed(() => {
  if (!keepsShape.value) return plan.value?.caveats
  const message =
    'The source is read again, and every field is written in its place in the record, under its own name.'
  const ofTable = plan.value?.caveats.map(({ level, message }) => ({ level, message })) ?? []
  return [{ level: 'changed' as const, message }, ...ofTable]
})

const attempt = useAttempt()
const { shownJob } = attempt
const tried = shallowRef<Output>()
const failure = computed(() => {
  const cause = attempt.failure.value
  return cause?.kind === 'exists' ? { ...cause, advice: 'Replace it, or convert to another name.' } : cause
})

const description = computed(() => {
  const rows = total.rows.value === undefined ? 'rows' : counted(total.rows.value, 'row')
  const applied = steps.filter(({ disabled }) => !disabled).length
  const origin = applied > 0 ? ` after ${counted(applied, 'step')}` : ''
  const order = settings.value.sort?.length ? ', sorted' : applied > 0 ? '' : ', in the source’s order'
  const ignored =
    isFiltered.value || view.value.sort.length > 0 ? ' The grid’s filters and order do not apply.' : ''
  return halt
    ? 'The steps must fit before their result can be written.'
    : `All ${rows}${origin}${order}.${ignored}${cluster ? IN_PARTS : ''}`
})

const extension = computed(() =>
  isPartitioned(settings.value) ? '' : outputExtension(settings.value.format, settings.value.codec),
)

watch([settings, names], attempt.forget)

function convert(output: Output): Promise<void> {
  tried.value = output
  return attempt.start(() => api.convert(id, keepsShape.value ? 'nested' : names.value, output, steps))
}

async function chooseAndConvert(): Promise<void> {
  const target = await chooseOutput(outputStem(dataset.name), {
    ...settings.value,
    inParts: Boolean(cluster),
  })
  if (target) await convert({ ...settings.value, ...target })
}

/** With all columns chosen it names none, so that those of a later file are written too. */
function saveRecipe(): void {
  const stem = outputStem(dataset.name)
  const name = `${stem}-out${extension.value}`
  const isWhole = keepsShape.value || names.value.length === columns.length
  const output = {
    path: shownJob.value?.conversion?.path ?? name,
    ...settings.value,
    columns: isWhole ? undefined : names.value,
  }
  const recipe = keepsShape.value
    ? { source: dataset.source, read: { ...dataset.options, nested: true } }
    : recipeOf(dataset, analysis.value, datasets.all)
  emit('close')
  recipes.saving = { recipe: { ...recipe, output }, stem }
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
    :width="shownJob ? 520 : 820"
    @close="emit('close')"
  >
    <AttemptState v-if="shownJob" :job="shownJob" />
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
          v-if="failure?.kind === 'exists' && tried && !tried.replace"
          class="button"
          @click="convert({ ...tried, replace: true })"
        >
          Replace
        </button>
      </PlanPanel>
    </template>

    <template #actions>
      <template v-if="shownJob">
        <template v-if="shownJob.conversion">
          <button class="button quiet" @click="saveRecipe"><ScrollText /> Save as recipe…</button>
          <span class="grow" />
        </template>
        <AttemptActions :job="shownJob" @close="emit('close')" />
      </template>
      <template v-else>
        <button class="button quiet" :disabled="loading || !!refusal" @click="saveRecipe">
          <ScrollText /> Save as recipe…
        </button>
        <button v-if="steps.length === 0 && !cluster" class="button quiet" @click="compare">
          <ChartBar /> Compare formats…
        </button>
        <span class="grow" />
        <DatasetRunOn />
        <button class="button" @click="emit('close')">Cancel</button>
        <ToBucketButton
          verb="Save"
          :stem="outputStem(dataset.name)"
          :extension
          :disabled="loading || !!refusal"
          @choose="convert({ ...settings, path: $event })"
        />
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

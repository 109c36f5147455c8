<script setup lang="ts">
import { computed, ref, shallowRef, watchEffect } from 'vue'
import { IGNORED } from '../../contract/catalog.ts'
import { type DateRange, mergeReadOptions, type ReadOptions, type Source } from '../../contract/recipe.ts'
import { inputOf, type RecipeFile, withInput } from '../../contract/recipe-file.ts'
import { useCatalog } from '../catalog/catalog.ts'
import { categorySource } from '../catalog/pages.ts'
import { api, desktop } from '../connection/client.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { sourceName } from '../datasets/describe.ts'
import { datasetTitle } from '../datasets/sites.ts'
import { useToasts } from '../ui/toasts.ts'

interface Choice {
  key: string
  label: string
  source: Source
  /** An open dataset's own, which go under the recipe's. */
  read?: ReadOptions
}

const ENDS = { from: 'From', to: 'To' } as const

const { recipe } = defineProps<{ recipe: RecipeFile }>()
const emit = defineEmits<{ change: [applied: RecipeFile] }>()
const catalog = useCatalog()
const datasets = useDatasets()
const toasts = useToasts()

const own = inputOf(recipe)!
const ownChoice: Choice = {
  key: 'own',
  label: `Its own source, ${sourceName(own.source)}`,
  source: own.source,
}
const files = shallowRef<Choice[]>([])
const groups = computed((): Record<string, Choice[]> => ({
  Files: files.value,
  Datasets: datasets.all.map((dataset) => ({
    key: dataset.id,
    label: datasetTitle(dataset),
    source: dataset.source,
    read: dataset.options,
  })),
  Categories: catalog.stores.flatMap((store) =>
    store.categories
      .filter(({ name }) => name !== IGNORED)
      .map(({ name }) => ({
        key: JSON.stringify([store.path, name]),
        label: `${name} in ${store.name}`,
        source: categorySource({ store: store.path, category: name }),
      })),
  ),
}))
const key = ref(ownChoice.key)
const choice = computed(
  () =>
    Object.values(groups.value)
      .flat()
      .find((each) => each.key === key.value) ?? ownChoice,
)
/** Only the ends that the user has changed. */
const range = shallowRef<DateRange>({})
const category = computed(
  () => choice.value.source.category && { ...choice.value.source.category, ...range.value },
)

watchEffect(() => {
  const { source, read = {} } = choice.value
  emit(
    'change',
    withInput(recipe, { ...source, category: category.value }, mergeReadOptions(read, own.read ?? {})),
  )
})

function changeEnd(end: keyof DateRange, { target }: Event): void {
  range.value = { ...range.value, [end]: (target as HTMLInputElement).value.trim() || undefined }
}

async function chooseFiles(): Promise<void> {
  const [path, ...parts] = await desktop.call('choosePaths', 'files')
  const first =
    path && (await toasts.attempt('The recipe was not applied', () => api.recipeInputAt(recipe, path)))
  if (!first) return
  const source = { ...first, ...(parts.length > 0 && { parts }) }
  files.value = [{ key: 'files', label: sourceName(source), source }]
  key.value = 'files'
}
</script>

<template>
  <div class="row">
    <label class="row grow">
      <span class="muted">Apply to</span>
      <select v-model="key" class="field grow" aria-label="Apply to" @change="range = {}">
        <option :value="ownChoice.key">{{ ownChoice.label }}</option>
        <template v-for="(choices, label) in groups" :key="label">
          <optgroup v-if="choices.length" :label>
            <option v-for="each in choices" :key="each.key" :value="each.key">{{ each.label }}</option>
          </optgroup>
        </template>
      </select>
    </label>
    <template v-if="category">
      <input
        v-for="(label, end) in ENDS"
        :key="key + end"
        class="field date"
        :value="category[end]"
        :aria-label="label"
        :placeholder="label"
        title="Such as 2014, 2014-09 or 2014-09-01"
        @input="changeEnd(end, $event)"
      />
    </template>
    <button class="button" @click="chooseFiles">Other files…</button>
  </div>
</template>

<style scoped>
label > span {
  flex: none;
}

.date {
  width: 96px;
}
</style>

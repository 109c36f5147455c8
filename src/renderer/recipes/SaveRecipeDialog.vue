<script setup lang="ts">
import { computed, ref } from 'vue'
import type { SaveTarget } from '../../contract/desktop.ts'
import type { RecipeFile } from '../../contract/recipe-file.ts'
import { outputWords } from '../../contract/recipe-words.ts'
import SaveDialog from '../checks/SaveDialog.vue'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import { useTabs } from '../datasets/tabs.ts'
import RecipeSummary from './RecipeSummary.vue'

const { recipe } = defineProps<{ recipe: RecipeFile; stem: string }>()
const emit = defineEmits<{ close: [] }>()
const tabs = useTabs()

const outputPath = ref(recipe.output?.path ?? '')
const { result: review } = useQuery(
  () => ({ path: '', recipe: { ...recipe, output: undefined } }),
  (opened) => api.reviewRecipe(opened),
)
const leavesFilters = computed(() => {
  const { filters = [], search, selection, sort = [] } = tabs.active ?? {}
  return filters.length > 0 || sort.length > 0 || Boolean(search || selection)
})

const write = (target: SaveTarget): Promise<void> =>
  api.saveRecipe(target, {
    ...recipe,
    output: recipe.output && { ...recipe.output, path: outputPath.value.trim() },
  })
</script>

<template>
  <SaveDialog
    title="Save as Recipe"
    description="A file that does this again, on the same data or on other data."
    :stem="`${stem}.recipe`"
    extension=".json"
    :write
    @close="emit('close')"
  >
    <RecipeSummary :recipe :reads="review?.reads ?? []">
      <template v-if="recipe.output">
        <input v-model="outputPath" class="field" aria-label="Output" required spellcheck="false" />
        <p class="small muted">{{ outputWords(recipe.output) }}</p>
        <p class="small muted">A name without a folder is written beside the recipe.</p>
      </template>
      <p v-else class="muted">Nothing. To give it an output, save it from Convert.</p>
    </RecipeSummary>
    <p v-if="leavesFilters" class="warning">
      The grid’s filters and order are not steps, so the recipe leaves them out.
    </p>
  </SaveDialog>
</template>

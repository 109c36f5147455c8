<script setup lang="ts">
import { defineAsyncComponent } from 'vue'
import type { Dataset } from '../../contract/dataset.ts'
import { outputStem } from '../../contract/output-names.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { useTabs } from '../datasets/tabs.ts'
import { useFeeds } from '../feeds/feeds.ts'
import { onCommands } from '../shell/commands.ts'
import { useAnalyses } from '../steps/analyses.ts'
import { recipeOf } from './from-analysis.ts'
import { useRecipes } from './recipes.ts'

const FeedReviewDialog = defineAsyncComponent(() => import('../feeds/FeedReviewDialog.vue'))
const ReviewDialog = defineAsyncComponent(() => import('./ReviewDialog.vue'))
const SaveRecipeDialog = defineAsyncComponent(() => import('./SaveRecipeDialog.vue'))

const analyses = useAnalyses()
const datasets = useDatasets()
const feeds = useFeeds()
const recipes = useRecipes()
const tabs = useTabs()

function save(dataset: Dataset): void {
  const analysis = analyses.of(dataset.id).find(({ id }) => id === tabs.active?.analysisId)
  recipes.saving ??= { recipe: recipeOf(dataset, analysis, datasets.all), stem: outputStem(dataset.name) }
}

onCommands(() => {
  const dataset = datasets.byId.get(tabs.activeId)
  return { 'save-recipe': dataset && (() => save(dataset)), 'open-recipe': recipes.browse }
})
</script>

<template>
  <SaveRecipeDialog v-if="recipes.saving" v-bind="recipes.saving" @close="recipes.saving = undefined" />
  <ReviewDialog
    v-else-if="recipes.waiting.length"
    :key="JSON.stringify(recipes.waiting[0])"
    :opened="recipes.waiting[0]"
    @close="recipes.dismiss"
  />
  <FeedReviewDialog
    v-else-if="feeds.offered.length"
    :key="JSON.stringify(feeds.offered[0])"
    :opened="feeds.offered[0]"
    @close="feeds.offered = feeds.offered.slice(1)"
  />
</template>

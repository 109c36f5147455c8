<script setup lang="ts">
import { computed, useId } from 'vue'
import { chartTitle } from '../../contract/chart-text.ts'
import type { RecipeFile, ReviewedTable } from '../../contract/recipe-file.ts'
import { readWords, recipeLines, sourceWords } from '../../contract/recipe-words.ts'
import RecipeLines from './RecipeLines.vue'

/** What a recipe reads and does. What it writes goes in the slot. */
const { recipe } = defineProps<{ recipe: RecipeFile; reads: ReviewedTable[] }>()
const id = useId()
const lines = computed(() => recipeLines(recipe))
const extras = computed(() => {
  const { chart, dashboard = [], model } = recipe
  const charts = [...dashboard, ...(chart ? [{ title: '', spec: chart }] : [])]
  return [
    ...new Set(charts.map(({ title, spec }) => `Chart: ${title || chartTitle(spec)}`)),
    ...(model
      ? [`Model: ${model.response} ~ ${model.predictors.map(({ column }) => column).join(' + ')}`]
      : []),
  ]
})
</script>

<template>
  <div class="summary" role="group" aria-label="The recipe" tabindex="0">
    <section :aria-labelledby="`${id}-reads`">
      <h3 :id="`${id}-reads`">Reads</h3>
      <ul class="stack">
        <li v-for="({ source, read, missing }, index) in reads" :key="index" class="selectable">
          <p v-for="(path, part) in [source.path, ...(source.parts ?? [])]" :key="part">
            {{ part === 0 ? sourceWords(source) : `and ${path}` }}
            <span v-if="missing.includes(path)" class="tag danger">Not there</span>
          </p>
          <p class="small muted">{{ readWords(read) }}</p>
        </li>
      </ul>
    </section>
    <section :aria-labelledby="`${id}-writes`">
      <h3 :id="`${id}-writes`">Writes</h3>
      <div class="stack"><slot /></div>
    </section>
    <section :aria-labelledby="`${id}-steps`">
      <h3 :id="`${id}-steps`">Steps</h3>
      <RecipeLines v-if="lines.length" :lines />
      <p v-else class="muted">None</p>
    </section>
    <section v-if="extras.length" :aria-labelledby="`${id}-extras`">
      <h3 :id="`${id}-extras`">Shows</h3>
      <ul>
        <li v-for="words in extras" :key="words" class="selectable">{{ words }}</li>
      </ul>
    </section>
  </div>
</template>

<style scoped>
.summary {
  min-height: 120px;
  overflow: auto;
  border: 1px solid var(--line);
  border-radius: 8px;
}

section {
  display: grid;
  grid-template-columns: 52px minmax(0, 1fr);
  gap: 8px;
  align-items: baseline;
  padding: 10px 12px;

  & + & {
    border-top: 1px solid var(--line);
  }

  > .stack {
    gap: 4px;
  }
}

:deep(.tag) {
  white-space: nowrap;

  &.danger {
    background: var(--danger-soft);
    color: var(--danger);
  }

  &.warning {
    background: var(--warning-soft);
    color: var(--warning);
  }
}
</style>

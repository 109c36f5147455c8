<script setup lang="ts">
import { ChartScatter, Copy, LoaderCircle } from '@lucide/vue'
import { computed } from 'vue'
import { formulaOf } from '../../contract/regression-text.ts'
import type { ModelSpec, Predictor } from '../../contract/regression.ts'
import { copyText } from '../data/copy.ts'
import StateMessage from '../ui/StateMessage.vue'
import FilterBar from '../view/FilterBar.vue'
import NoMatches from '../view/NoMatches.vue'
import { useRowCount } from '../view/use-row-count.ts'
import { useView } from '../view/use-view.ts'
import ViewFailure from '../view/ViewFailure.vue'
import ModelColumns from './ModelColumns.vue'
import ModelResult from './ModelResult.vue'
import PredictorChip from './PredictorChip.vue'
import { tableText } from './table-text.ts'
import { useFit } from './use-fit.ts'

const { analysis, columns, changeAnalysis } = useView()
const { count, summary } = useRowCount()
const model = computed(() => analysis.value?.model)
const { result, failure, loading, retry } = useFit(() => model.value)
const formula = computed(() => (model.value ? formulaOf(model.value) : ''))
const likely = computed(
  () => columns.value.find(({ name }) => name === model.value?.response) ?? columns.value[0],
)

const setModel = (changed?: ModelSpec): void => changeAnalysis({ model: changed })
const replace = (place: number, ...by: Predictor[]): void =>
  setModel({ ...model.value!, predictors: model.value!.predictors.toSpliced(place, 1, ...by) })
</script>

<template>
  <FilterBar :likely>
    <span class="summary muted figures">{{ summary }}</span>
  </FilterBar>
  <div class="builder pane">
    <div class="split">
      <ModelColumns :model @change="setModel" />
      <StateMessage
        v-if="!model"
        :icon="ChartScatter"
        title="Pick the column to explain"
        detail="Then pick its predictors. A linear model is fitted to every row."
      />
      <section v-else class="pane" aria-label="Model">
        <header class="stack">
          <div class="row">
            <h2 class="cut grow selectable" :title="formula">{{ formula }}</h2>
            <span v-if="loading && result" class="fitting row small muted" role="status">
              <LoaderCircle class="spin accent" /> Fitting…
            </span>
            <button
              class="button quiet"
              aria-label="Copy the formula"
              title="Copy the formula, as sluice regress reads it"
              @click="copyText('the formula', () => formula)"
            >
              <Copy /> Formula
            </button>
            <button
              class="button quiet"
              aria-label="Copy the table"
              title="Copy the table, with every digit"
              :disabled="!result || loading"
              @click="copyText('the table', () => tableText(result!))"
            >
              <Copy /> Table
            </button>
          </div>
          <div v-if="model.predictors.length > 0" class="chips row">
            <PredictorChip
              v-for="(predictor, place) in model.predictors"
              :key="predictor.column"
              :predictor
              :type="columns.find(({ name }) => name === predictor.column)?.type"
              :regression="result"
              @change="replace(place, $event)"
              @remove="replace(place)"
            />
          </div>
        </header>
        <StateMessage
          v-if="model.predictors.length === 0"
          :icon="ChartScatter"
          :title="`Pick what may explain ${model.response}`"
          detail="Numbers and dates get a slope. Text and booleans get a term for each of their values."
        />
        <NoMatches v-else-if="count === 0" />
        <ViewFailure v-else-if="failure" title="This model cannot be fitted" :failure @retry="retry" />
        <div v-else-if="result" class="result grow" :aria-busy="loading">
          <ModelResult :regression="result" />
        </div>
        <StateMessage v-else title="Fitting every row…" />
      </section>
    </div>
  </div>
</template>

<style scoped>
.summary {
  line-height: 28px;
}

.builder {
  container: builder / inline-size;
}

@container builder (width < 600px) {
  .split {
    flex-direction: column;
    overflow: auto;
  }

  section,
  section > .result {
    flex: 1 0 auto;
  }
}

header {
  gap: 4px;
  padding: 8px 12px 10px 20px;
  border-bottom: 1px solid var(--line-soft);

  > .row {
    gap: 4px 6px;
  }
}

.chips {
  flex-wrap: wrap;
  max-height: 88px;
  overflow: auto;
}

.result {
  padding: 16px 20px 24px;
  overflow: auto;

  > * {
    max-width: 1200px;
  }
}

/* After a pause, so that quick answers do not flicker. */
[aria-busy='true'] {
  opacity: 0.45;
  transition: opacity 0.2s 0.25s;
}

.fitting {
  animation: appear 0.2s 0.25s both;
}
</style>

<script setup lang="ts">
import { computed, ref } from 'vue'
import type { Preview } from '../../contract/dataset.ts'
import type { Step, StepKind } from '../../contract/steps.ts'
import { useQuery } from '../connection/use-query.ts'
import { fetchRows } from '../data/fetch-rows.ts'
import PreviewGrid from '../data/PreviewGrid.vue'
import { CELL_LENGTH } from '../data/row-cache.ts'
import { datasetTitle } from '../datasets/sites.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import StateMessage from '../ui/StateMessage.vue'
import { useShown } from '../view/use-shown.ts'
import { namesOf } from './names.ts'
import { newStep } from './new-step.ts'
import StepList from './StepList.vue'
import StepPicker from './StepPicker.vue'
import type { LiveOutcome } from './use-outcome.ts'

const PREVIEW = { rows: 100, columns: 200 }

const { live } = defineProps<{ live: LiveOutcome }>()
const steps = defineModel<Step[]>({ required: true })
const emit = defineEmits<{ close: [] }>()

const opened = ref<number>()
const picking = ref(false)
const place = computed(() => Math.min((opened.value ?? Infinity) + 1, steps.value.length))
const shown = useShown(
  live,
  () => opened.value,
  () => live.dataset().revision,
)

const { result: preview, failure } = useQuery(
  () => shown.value,
  async (now): Promise<Preview | undefined> => {
    if (!now) return
    const { id: datasetId, layout } = live.dataset()
    const columns = now.columns.slice(0, PREVIEW.columns)
    const { positions, columns: values } = await fetchRows({
      view: { datasetId, steps: now.steps, filters: [], search: '', sort: [] },
      offset: 0,
      limit: PREVIEW.rows,
      columns: namesOf(columns),
      maxLength: CELL_LENGTH,
      lane: `${live.lane}-rows`,
    })
    return { layout, columns, rows: positions.map((_, row) => values.map((column) => column[row])) }
  },
)

function add(kind: StepKind): void {
  const at = place.value
  steps.value = steps.value.toSpliced(at, 0, newStep(kind, live.columnsBefore(at)))
  opened.value = at
}
</script>

<template>
  <ModalDialog
    :title="`Steps on ${datasetTitle(live.dataset())}`"
    :description="`They apply only here, before the table is used. The first ${PREVIEW.rows} rows of their result are shown.`"
    :width="1040"
    @close="emit('close')"
  >
    <div class="both split framed">
      <StateMessage v-if="failure" title="These rows cannot be shown" :failure />
      <div v-else-if="preview" class="pane"><PreviewGrid :preview /></div>
      <StateMessage v-else title="Applying the steps" />
      <div class="steps" data-has-steps>
        <StepList v-model="steps" v-model:opened="opened" :live />
        <div class="add row">
          <StepPicker v-model:open="picking" :after="place < steps.length ? place : undefined" @pick="add" />
        </div>
      </div>
    </div>
    <template #actions><button class="button primary" @click="emit('close')">Done</button></template>
  </ModalDialog>
</template>

<style scoped>
.both {
  flex: 0 1 520px;
}

.steps {
  flex: none;
  width: 340px;
  padding: 6px 8px;
  overflow: auto;
  border-left: 1px solid var(--line);
  background: var(--panel);
}

.add {
  margin-top: 8px;
}
</style>

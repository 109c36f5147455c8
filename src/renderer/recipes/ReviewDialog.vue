<script setup lang="ts">
import { CircleAlert } from '@lucide/vue'
import { computed, shallowRef, watch } from 'vue'
import { outputStem } from '../../contract/output-names.ts'
import { inputOf, type OpenedRecipe } from '../../contract/recipe-file.ts'
import { outputWords } from '../../contract/recipe-words.ts'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import { chooseOutput, useAttempt } from '../convert/attempt.ts'
import AttemptActions from '../convert/AttemptActions.vue'
import AttemptState from '../convert/AttemptState.vue'
import { sourceName } from '../datasets/describe.ts'
import FailureText from '../ui/FailureText.vue'
import { fileName } from '../ui/format.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import { useToasts } from '../ui/toasts.ts'
import InputChoice from './InputChoice.vue'
import RecipeSummary from './RecipeSummary.vue'
import { openAsAnalysis, readTwice } from './to-analysis.ts'

const { opened } = defineProps<{ opened: OpenedRecipe }>()
const emit = defineEmits<{ close: [] }>()
const toasts = useToasts()
const attempt = useAttempt()
const { shownJob } = attempt

const applied = shallowRef(opened.recipe)
const output = shallowRef(opened.recipe.output)
const current = computed(() => ({ path: opened.path, recipe: { ...applied.value, output: output.value } }))
// The dialog shows and runs what the review is of, so the two cannot differ.
const {
  result: review,
  failure: reviewFailure,
  loading,
  retry,
} = useQuery(
  () => current.value,
  async (asked) => ({ ...(await api.reviewRecipe(asked)), of: asked }),
)
const replaces = computed(() => Boolean(review.value?.writes.some(({ exists }) => exists)))
const failure = computed(() => reviewFailure.value ?? review.value?.refusal ?? attempt.failure.value)

const reads = computed(() => review.value?.reads ?? [])
const twice = computed(() => readTwice(reads.value))
const rereads = computed(() =>
  reads.value.flatMap(({ source, isReadOtherwise }) =>
    isReadOtherwise ? (source.category ? `the category ${source.category.name}` : sourceName(source)) : [],
  ),
)
const canOpen = computed(
  () =>
    review.value &&
    !loading.value &&
    !twice.value &&
    reads.value.every(({ missing }) => missing.length === 0),
)

watch(() => JSON.stringify(current.value), attempt.forget)
// A file may have appeared since the review.
watch(attempt.failure, (cause) => cause?.kind === 'exists' && retry())

async function changeOutput(): Promise<void> {
  const target = await chooseOutput(outputStem(output.value!.path), output.value!)
  if (target) output.value = { ...output.value!, path: target.path }
}

const run = (): Promise<void> => attempt.start(() => api.runRecipe(review.value!.of, replaces.value))

function open(): void {
  const { of, reads } = review.value!
  emit('close')
  void toasts.attempt(`Cannot open ${fileName(opened.path)}`, () => openAsAnalysis(of, reads))
}
</script>

<template>
  <ModalDialog
    :title="`Recipe ${fileName(opened.path)}`"
    :description="shownJob ? opened.path : 'Nothing is read or written until you run it or open it.'"
    :width="shownJob ? 520 : 680"
    @close="emit('close')"
  >
    <AttemptState v-if="shownJob" :job="shownJob" />
    <InputChoice
      v-if="inputOf(opened.recipe)"
      v-show="!shownJob"
      :recipe="opened.recipe"
      @change="applied = $event"
    />
    <template v-if="!shownJob">
      <RecipeSummary v-if="review" :recipe="review.of.recipe" :reads>
        <template v-if="review.of.recipe.output">
          <div v-for="({ path, exists }, index) in review.writes" :key="path" class="row written">
            <div class="grow selectable">
              <p>{{ path }} <span v-if="exists" class="tag warning">Exists, and would be replaced</span></p>
              <p v-if="index === 0" class="small muted">{{ outputWords(review.of.recipe.output) }}</p>
            </div>
            <button v-if="index === 0" class="button compact" @click="changeOutput">Change…</button>
          </div>
        </template>
        <p v-else class="muted">Nothing. Open it as an analysis, and convert from there.</p>
      </RecipeSummary>
      <p v-if="twice" class="small muted">
        It reads {{ sourceName(twice.source) }} in two ways, so it cannot be opened as an analysis.
      </p>
      <p v-else-if="rereads.length" class="small warning">
        Opening it as an analysis replaces your read options for {{ rereads.join(', ') }}. Running it does
        not.
      </p>
      <div v-if="failure" class="failure row" role="alert">
        <CircleAlert class="danger" />
        <FailureText class="grow" :failure />
      </div>
    </template>

    <template #actions>
      <AttemptActions v-if="shownJob" :job="shownJob" @close="emit('close')" />
      <template v-else>
        <button class="button" @click="emit('close')">Cancel</button>
        <button class="button" :class="{ primary: !output }" :disabled="!canOpen" @click="open">
          Open as analysis
        </button>
        <button
          v-if="output"
          class="button primary"
          :disabled="loading || !review || !!review.refusal"
          @click="run"
        >
          {{ replaces ? 'Replace and run' : 'Run' }}
        </button>
      </template>
    </template>
  </ModalDialog>
</template>

<style scoped>
.written {
  align-items: baseline;
}

.failure {
  padding: 8px 12px;
  border-radius: var(--radius);
  background: var(--danger-soft);
}
</style>

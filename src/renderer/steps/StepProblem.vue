<script setup lang="ts">
import { computed, onMounted, useTemplateRef } from 'vue'
import type { Failure } from '../../contract/errors.ts'
import type { Step, StepKind } from '../../contract/steps.ts'
import FailureText from '../ui/FailureText.vue'
import { typingField } from '../ui/keys.ts'

const MAY_MISFIT: StepKind[] = ['type', 'make-date', 'unix-time', 'clock']
/** The others would only come again. */
const PASSING: Failure['kind'][] = ['crashed', 'cancelled', 'disk', 'changed', 'not-found', 'internal']

const { step, failure } = defineProps<{ step: Step; failure: Failure }>()
const emit = defineEmits<{ change: [step: Step]; retry: [] }>()

/** It stands at its step, so need not name it. */
const unnumbered = computed(() => ({
  ...failure,
  message: failure.message.replace(/^Step \d+ \(.*?\): /, ''),
}))
const hasMisfits = computed(() => failure.kind === 'misfit' && MAY_MISFIT.includes(step.kind))

// Below a long form it would go unseen. The field that is being typed in matters more.
const root = useTemplateRef('root')
onMounted(() => {
  for (const element of [root.value, typingField()]) element?.scrollIntoView({ block: 'nearest' })
})
</script>

<template>
  <div ref="root" class="problem stack small" role="alert">
    <FailureText :failure="unnumbered" />
    <div class="actions row">
      <button
        v-if="hasMisfits"
        class="button compact"
        @click="emit('change', { ...step, misfits: 'missing' } as Step)"
      >
        Make them missing
      </button>
      <button
        v-if="PASSING.includes(failure.kind) && !failure.step?.column"
        class="button compact"
        @click="emit('retry')"
      >
        Try again
      </button>
      <button class="button compact" @click="emit('change', { ...step, disabled: true })">
        Skip this step
      </button>
    </div>
  </div>
</template>

<style scoped>
.problem {
  gap: 6px;
  padding: 8px 10px;
  border-radius: var(--radius);
  background: var(--danger-soft);
  white-space: pre-line;
}

.actions {
  flex-wrap: wrap;
  gap: 4px;
}
</style>

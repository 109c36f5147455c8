<script setup lang="ts">
import { Info, LoaderCircle, TriangleAlert } from '@lucide/vue'
import { refDebounced } from '@vueuse/core'
import { computed } from 'vue'
import { AS_READ, SECTIONS, seesSteps } from '../datasets/tabs.ts'
import { useLayout } from '../shell/layout.ts'
import { counted } from '../ui/format.ts'
import { useView } from '../view/use-view.ts'

const NOTICEABLE_MS = 500

const { section, live, steps, shown, previews, previewed, update } = useView()
const layout = useLayout()

const inForce = computed(() => steps.value.filter(({ disabled }) => !disabled).length)
const wasCurrent = refDebounced(live.isCurrent, NOTICEABLE_MS)
const isWorking = computed(() => !live.isCurrent.value && !wasCurrent.value)
const halt = computed(() => (seesSteps(section.value) && !isWorking.value ? shown.value?.halt : undefined))

/** Says so whenever what is shown is not the result of all the steps. */
const message = computed(() => {
  if (isWorking.value && layout.dialog) return 'Applying the steps. The dialog opens when they are ready.'
  if (isWorking.value && seesSteps(section.value) && shown.value)
    return 'Applying the steps. This is still the result from before.'
  if (inForce.value === 0) return ''
  if (!seesSteps(section.value))
    return `${SECTIONS[section.value]} is about the dataset as read, without its ${counted(inForce.value, 'step')}.`
  if (!shown.value) return ''
  const { taken, total } = shown.value
  const result =
    taken === 0
      ? 'the dataset as read'
      : taken < total
        ? `the result up to step ${taken} of ${total}`
        : 'the result of all the steps'
  if (halt.value)
    return `Step ${halt.value.index + 1} ${halt.value.failure ? 'does not fit' : 'is unfinished'}, so this is ${result}.`
  // It stays while the last step is open, or the grid would jump whenever that stops fitting for a moment.
  if (taken === total && !(previews.value && previewed.value !== undefined)) return ''
  return `This is ${result}${taken > 0 ? '' : `, without its ${counted(inForce.value, 'step')}`}.`
})

function showHalt(): void {
  previewed.value = halt.value?.index
  layout.stepsOpen = true
}

/** Rows that were picked in the dataset as read would go on narrowing the result. */
const showResult = (): void =>
  update({ previewed: undefined, ...(previewed.value === AS_READ && { selection: null }) })
</script>

<template>
  <div
    v-if="message"
    class="bar toolbar row"
    :class="{ warns: halt?.failure }"
    role="status"
    aria-label="Steps shown"
  >
    <TriangleAlert v-if="halt?.failure" class="warning" />
    <LoaderCircle v-else-if="isWorking" class="spin accent" />
    <Info v-else class="accent" />
    <span class="cut grow" :title="message">{{ message }}</span>
    <template v-if="halt">
      <button v-if="previewed !== halt.index || !layout.stepsOpen" class="button compact" @click="showHalt">
        Show the step
      </button>
    </template>
    <button
      v-else-if="!isWorking && seesSteps(section) && shown && shown.taken < shown.total"
      class="button compact"
      @click="showResult"
    >
      Apply all steps
    </button>
  </div>
</template>

<style scoped>
.bar {
  min-height: 32px;
  background: var(--accent-soft);
}

.warns {
  background: var(--warning-soft);
}
</style>

<script setup lang="ts">
import { Database, Eye, EyeOff, Trash2 } from '@lucide/vue'
import { nextTick, useTemplateRef, watch } from 'vue'
import { describeStep } from '../../contract/step-words.ts'
import { type Step, STEP_LABELS } from '../../contract/steps.ts'
import { datasetTitle } from '../datasets/sites.ts'
import { AS_READ } from '../datasets/tabs.ts'
import IconButton from '../ui/IconButton.vue'
import { usePopupMenu } from '../ui/popup-menu.ts'
import { KINDS } from './kinds.ts'
import StepForm from './StepForm.vue'
import StepHead from './StepHead.vue'
import StepNotices from './StepNotices.vue'
import StepProblem from './StepProblem.vue'
import './steps.css'
import { useFacts } from './use-facts.ts'
import type { LiveOutcome } from './use-outcome.ts'
import { useStepEdits } from './use-step-edits.ts'

const { live } = defineProps<{ live: LiveOutcome }>()
const steps = defineModel<Step[]>({ required: true })
/** The index of the step whose form shows, or `AS_READ`. */
const opened = defineModel<number>('opened')

const menu = usePopupMenu()
const list = useTemplateRef('list')
const factsAt = useFacts(live)
const { halt } = live
const { reorder, change, turn, remove, toggle, close, actions } = useStepEdits(list, steps, opened)

/** In place of the row count. */
function stateAt(index: number): string | undefined {
  if (steps.value[index].disabled) return 'Off'
  if (!halt.value || index < halt.value.index) return
  return index > halt.value.index ? 'Not applied' : halt.value.failure ? 'Does not fit' : 'Unfinished'
}

// A step that has just been added takes the focus, in the first field that it lacks.
watch(
  [opened, () => steps.value.length],
  async ([now, count], [before, countBefore = 0]) => {
    await nextTick()
    const item = list.value?.querySelector(':scope > .open')
    item?.scrollIntoView({ block: 'nearest' })
    if (count > countBefore && now !== before)
      (item?.querySelector<HTMLElement>('[data-blank=true]') ?? item?.querySelector('button'))?.focus()
  },
  { immediate: true },
)
</script>

<template>
  <div class="step" :class="{ open: opened === AS_READ && steps.length }">
    <StepHead
      :icon="Database"
      title="As read"
      :summary="datasetTitle(live.dataset())"
      :rows="live.dataset().rows.kept"
      :aria-pressed="opened === AS_READ"
      @click="toggle(AS_READ)"
    />
  </div>
  <ol ref="list" aria-label="Steps">
    <li
      v-for="(step, index) in steps"
      :key="index"
      class="step"
      :class="[
        reorder.looks(index),
        {
          open: opened === index,
          idle: step.disabled || (halt && index > halt.index),
          failed: halt?.index === index && halt.failure,
        },
      ]"
      :aria-label="`Step ${index + 1}`"
      :data-step="index"
      @keydown.esc="!$event.defaultPrevented && opened === index && (close(index), $event.stopPropagation())"
    >
      <div class="top" @contextmenu.prevent="menu.show($event, actions(index))">
        <StepHead
          :icon="KINDS[step.kind].icon"
          :title="`${index + 1}. ${STEP_LABELS[step.kind]}`"
          :summary="describeStep(step)"
          :rows="factsAt(index)?.rows ?? null"
          :state="stateAt(index)"
          :aria-expanded="opened === index"
          @click="toggle(index)"
          @pointerdown.left="reorder.onPress($event, index)"
          @keydown="reorder.onKey($event, index)"
          @keydown.delete="remove(index)"
          @keydown.d.exact="turn(index)"
        />
        <div class="tools row">
          <IconButton
            class="compact"
            :icon="step.disabled ? Eye : EyeOff"
            :label="step.disabled ? 'Turn on' : 'Turn off'"
            @click="turn(index)"
          />
          <IconButton class="compact" :icon="Trash2" label="Remove the step" @click="remove(index)" />
        </div>
      </div>
      <div class="body stack">
        <StepForm
          v-if="opened === index"
          :key="step.kind"
          :step
          :columns="live.columnsBefore(index)"
          :failure="halt?.index === index ? halt.failure : undefined"
          @change="change(index, $event)"
        />
        <template v-if="halt?.index === index">
          <StepProblem
            v-if="halt.failure"
            :step
            :failure="halt.failure"
            @change="change(index, $event)"
            @retry="live.retry"
          />
          <p v-else class="small muted" role="status">{{ halt.lack }}</p>
        </template>
        <StepNotices v-else-if="!stateAt(index)" :notices="factsAt(index)?.notices ?? []" />
      </div>
    </li>
  </ol>
</template>

<style scoped>
ol {
  padding: 0;
  list-style: none;
}

.step {
  margin-top: 2px;
  border: 1px solid transparent;
  border-radius: 8px;

  &:not(.open):hover {
    background: var(--hover);
  }
}

.open {
  --step-colour: var(--accent);

  border-color: var(--line-strong);
  background: var(--surface);
}

.failed {
  --step-colour: var(--danger);
}

.idle > .top > .head {
  opacity: 0.55;
}

.top {
  position: relative;
}

.tools {
  position: absolute;
  right: 5px;
  bottom: 4px;
  gap: 0;
  border-radius: var(--radius);
  background: var(--raised);
  box-shadow: 0 0 0 1px var(--line);
}

.top:not(:hover, :has(:focus-visible)) > .tools {
  opacity: 0;
}

.body:has(*) {
  padding: 2px 10px 10px;
}
</style>

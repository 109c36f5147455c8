<script setup lang="ts">
import { Code, FileDown, FileUp, Redo2, Undo2, X } from '@lucide/vue'
import { computed, onUnmounted, ref } from 'vue'
import type { StepKind } from '../../contract/steps.ts'
import DatasetRunOn from '../cluster/DatasetRunOn.vue'
import { runCommand } from '../shell/commands.ts'
import { useLayout } from '../shell/layout.ts'
import IconButton from '../ui/IconButton.vue'
import { shortcut } from '../ui/keys.ts'
import ResizeHandle from '../ui/ResizeHandle.vue'
import { useView } from '../view/use-view.ts'
import AnalysisMenu from './AnalysisMenu.vue'
import { newStep } from './new-step.ts'
import SqlDialog from './SqlDialog.vue'
import StepList from './StepList.vue'
import StepPicker from './StepPicker.vue'

const { analysisId, steps, previewed, live, placeShown, changeAnalysis, insertSteps, can, travel } = useView()
const layout = useLayout()
const showsSql = ref(false)

const picking = computed({
  get: () => layout.stepPicker !== null,
  set: (open) => (layout.stepPicker = open ? {} : null),
})
/** A step for a column goes where that column is seen. Any other goes after the open step, or last. */
const place = computed(() =>
  layout.stepPicker?.column ? placeShown.value : (previewed.value ?? steps.value.length - 1) + 1,
)

onUnmounted(() => (picking.value = false))

function add(kind: StepKind): void {
  const at = place.value
  insertSteps(at, [newStep(kind, live.columnsBefore(at), layout.stepPicker?.column)], at)
}
</script>

<template>
  <aside class="side" aria-label="Steps" data-keeps-focus :style="{ width: `${layout.stepsWidth}px` }">
    <header class="toolbar row">
      <AnalysisMenu />
      <IconButton
        :icon="Undo2"
        label="Undo"
        :title="shortcut('Undo (Mod+Z)')"
        :disabled="!can('undo')"
        @click="travel('undo')"
      />
      <IconButton
        :icon="Redo2"
        label="Redo"
        :title="shortcut('Redo (Mod+Shift+Z)')"
        :disabled="!can('redo')"
        @click="travel('redo')"
      />
      <IconButton :icon="X" label="Close the steps" @click="runCommand('toggle-steps')" />
    </header>

    <div class="list grow">
      <StepList
        :key="analysisId"
        v-model:opened="previewed"
        :model-value="steps"
        :live
        @update:model-value="changeAnalysis({ steps: $event })"
      />
      <div class="add row">
        <StepPicker
          v-model:open="picking"
          :column="layout.stepPicker?.column"
          :after="place < steps.length ? place : undefined"
          @pick="add"
        />
      </div>
      <p v-if="steps.length === 0" class="empty small muted">
        Steps filter, clean, join and summarise the table. Data, Profile, Charts, Model and Convert see their
        result, and the source stays as it is. A column’s menu offers the steps that suit it.
      </p>
    </div>

    <div class="place row"><DatasetRunOn class="compact" /></div>
    <footer class="row">
      <button class="button quiet compact" :disabled="!live.outcome.value.sql" @click="showsSql = true">
        <Code /> Show SQL
      </button>
      <span class="grow" />
      <button class="button quiet compact" @click="runCommand('open-recipe')"><FileUp /> Open recipe</button>
      <button class="button quiet compact" @click="runCommand('save-recipe')">
        <FileDown /> Save as recipe
      </button>
    </footer>
    <SqlDialog v-if="showsSql" :outcome="live.outcome.value" @close="showsSql = false" />
    <ResizeHandle v-model="layout.stepsWidth" edge="left" :min="300" :max="640" />
  </aside>
</template>

<style scoped>
aside {
  container-type: inline-size;
  max-width: 55%;
  border-left: 1px solid var(--line);
  background: var(--panel);
}

header {
  gap: 2px;
  height: 45px;
  padding: 0 8px 0 10px;
}

.list {
  padding: 6px 8px 0;
  overflow: auto;
  scroll-padding-bottom: 48px;
}

.add {
  position: sticky;
  bottom: 0;
  padding: 8px 0;
  background: var(--panel);
}

.empty {
  padding: 4px 10px;
}

.place {
  flex: none;
  padding: 0 4px 4px;
}

footer {
  flex: none;
  gap: 0;
  height: 32px;
  padding: 0 4px;
  border-top: 1px solid var(--line);

  svg {
    width: 13px;

    @container (width < 336px) {
      display: none;
    }
  }

  .button {
    gap: 4px;
  }
}
</style>

<script setup lang="ts">
import { Check, ChevronDown, CopyPlus, Pencil, Plus, Trash2, Workflow } from '@lucide/vue'
import { computed, nextTick, ref, useTemplateRef } from 'vue'
import ConfirmDialog from '../ui/ConfirmDialog.vue'
import { counted } from '../ui/format.ts'
import { type MenuItem, usePopupMenu } from '../ui/popup-menu.ts'
import { useView } from '../view/use-view.ts'
import { useAnalyses } from './analyses.ts'
import { freeName } from './names.ts'

const { dataset, analysis, changeAnalysis } = useView()
const analyses = useAnalyses()
const menu = usePopupMenu()
const input = useTemplateRef('input')
const button = useTemplateRef('button')

const name = computed(() => analysis.value?.name ?? 'Analysis')
const typed = ref<string>()
const isDeleting = ref(false)

async function startRenaming(): Promise<void> {
  typed.value = name.value
  await nextTick()
  input.value?.select()
}

function finishRenaming(wanted = ''): void {
  if (typed.value === undefined) return
  typed.value = undefined
  const others = analyses.of(dataset.value.id).filter((other) => other !== analysis.value)
  if (wanted.trim())
    changeAnalysis({
      name: freeName(
        wanted.trim(),
        others.map((other) => other.name),
        ' ',
      ),
    })
}

async function leaveField(wanted?: string): Promise<void> {
  finishRenaming(wanted)
  await nextTick()
  button.value?.focus()
}

function groups(): MenuItem[][] {
  const now = analysis.value
  const renaming = { label: 'Rename', icon: Pencil, run: startRenaming }
  if (!now) return [[renaming]]
  return [
    analyses.of(dataset.value.id).map((other) => ({
      label: other.name,
      icon: other === now ? Check : Workflow,
      shortcut: counted(other.steps.length, 'step'),
      run: () => other !== now && analyses.show(dataset.value, other.id),
    })),
    [
      { label: 'New analysis', icon: Plus, run: () => analyses.open(dataset.value, {}) },
      {
        label: 'Duplicate',
        icon: CopyPlus,
        run: () => analyses.open(dataset.value, { ...now, name: `${now.name} copy` }),
      },
      renaming,
      { label: 'Delete…', icon: Trash2, run: () => (isDeleting.value = true) },
    ],
  ]
}
</script>

<template>
  <input
    v-if="typed !== undefined"
    ref="input"
    v-model="typed"
    class="field grow"
    aria-label="Name of the analysis"
    @keydown.enter.prevent="leaveField(typed)"
    @keydown.esc="leaveField()"
    @blur="finishRenaming(typed)"
  />
  <div v-else class="row grow">
    <button
      ref="button"
      class="name button quiet"
      aria-haspopup="menu"
      :aria-label="`Analysis: ${name}`"
      :title="name"
      @click="menu.dropDown($event, ...groups())"
    >
      <strong class="cut">{{ name }}</strong><ChevronDown />
    </button>
  </div>
  <ConfirmDialog
    v-if="isDeleting && analysis"
    :title="`Delete ${name}?`"
    description="Its steps, charts and model are deleted, and this cannot be undone. The dataset stays."
    action="Delete"
    @confirm="analyses.remove(dataset, analysis.id)"
    @close="isDeleting = false"
  />
</template>

<style scoped>
.name {
  flex: 0 1 auto;
  min-width: 0;
}

strong {
  color: var(--text);
}
</style>

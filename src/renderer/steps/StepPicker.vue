<script setup lang="ts">
import { Plus } from '@lucide/vue'
import { computed, ref, watch } from 'vue'
import type { Column } from '../../contract/columns.ts'
import { STEP_LABELS, type StepKind } from '../../contract/steps.ts'
import PickList from '../ui/PickList.vue'
import PopoverPanel from '../ui/PopoverPanel.vue'
import { bestMatches } from '../ui/ranking.ts'
import { KINDS, suitsKind } from './kinds.ts'

const ALL = (Object.keys(KINDS) as StepKind[]).map((kind) => ({
  kind,
  name: STEP_LABELS[kind],
  ...KINDS[kind],
}))

/** With a `column`, only what suits it is offered. `after` counts the steps that will come before the new one. */
const { column } = defineProps<{ column?: Column; after?: number }>()
const open = defineModel<boolean>('open', { required: true })
const emit = defineEmits<{ pick: [kind: StepKind] }>()

const query = ref('')
watch(open, () => (query.value = ''))

const found = computed(() => {
  const suited = ALL.filter(({ kind }) => !column || suitsKind(kind, column))
  if (!query.value.trim()) return suited
  return bestMatches(suited, query.value, ({ hint, group }) => `${hint} ${group}`).map((item) => ({
    ...item,
    group: '',
  }))
})

function pick(kind: StepKind): void {
  emit('pick', kind)
  open.value = false
}
</script>

<template>
  <PopoverPanel v-model:open="open" align="start">
    <template #trigger>
      <button class="add button">
        <Plus />
        {{
          after === undefined ? 'Add a step' : after ? `Add a step after step ${after}` : 'Add a first step'
        }}
      </button>
    </template>
    <PickList
      v-model:query="query"
      :label="column ? `Search steps for ${column.name}` : 'Search steps'"
      :items="found"
      :rows="14"
      @pick="pick($event.kind)"
    >
      <template #default="{ item }"><component :is="item.icon" class="muted" /> {{ item.name }}</template>
      <template #none>No step has this name. A computed column can do whatever SQL can.</template>
      <template #footer="{ active }"
        ><p v-if="active" class="hint small muted">{{ active.hint }}</p></template
      >
    </PickList>
  </PopoverPanel>
</template>

<style scoped>
.add {
  flex: 1;
}

.hint {
  box-sizing: content-box;
  min-height: 2lh;
  padding-top: 8px;
  border-top: 1px solid var(--line);
}
</style>

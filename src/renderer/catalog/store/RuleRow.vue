<script setup lang="ts">
import { ArrowDown, ArrowUp, X } from '@lucide/vue'
import { IGNORED, type Rule, type RulesPreview } from '../../../contract/catalog.ts'
import { counted, formatCount } from '../../ui/format.ts'
import IconButton from '../../ui/IconButton.vue'
import { dateSpan } from '../dates.ts'

const EXAMPLES = 3
const FIELDS = [
  { name: 'glob', label: 'Files like', placeholder: 'Such as orders_*.csv', required: true },
  { name: 'category', label: 'Category', placeholder: 'A name', required: true },
  { name: 'datePattern', label: 'Date pattern', placeholder: 'Automatic', required: false },
] as const

defineProps<{
  rule: Required<Rule>
  place: number
  isLast: boolean
  matches?: RulesPreview['rules'][number]
}>()
const emit = defineEmits<{ edit: [change: Partial<Rule>]; move: [by: 1 | -1]; remove: [] }>()
</script>

<template>
  <div
    class="rule rule-fields"
    role="group"
    :aria-label="`Rule ${place}`"
    @keydown.alt.up.prevent="emit('move', -1)"
    @keydown.alt.down.prevent="emit('move', 1)"
  >
    <span class="small faint figures">{{ place }}</span>
    <input
      v-for="{ name, label, placeholder, required } in FIELDS"
      :key="name"
      class="field"
      :class="{ mono: name !== 'category' }"
      :aria-label="label"
      :placeholder="
        (name === 'datePattern' && matches?.datePattern && `${matches.datePattern} (found)`) || placeholder
      "
      :required
      spellcheck="false"
      :value="rule[name]"
      @input="emit('edit', { [name]: ($event.target as HTMLInputElement).value })"
    />
    <span class="actions row">
      <IconButton
        class="compact"
        :icon="ArrowUp"
        label="Move up"
        :aria-disabled="place === 1"
        @click="emit('move', -1)"
      />
      <IconButton
        class="compact"
        :icon="ArrowDown"
        label="Move down"
        :aria-disabled="isLast"
        @click="emit('move', 1)"
      />
      <IconButton class="compact" :icon="X" label="Remove the rule" @click="emit('remove')" />
    </span>
    <p v-if="matches?.problem" class="matches danger selectable" role="alert">{{ matches.problem }}</p>
    <div v-else-if="matches" class="matches">
      <p role="status">
        <span :class="{ warning: !matches.files }">{{
          matches.files ? counted(matches.files, 'file') : 'No files'
        }}</span>
        <template v-if="matches.files && rule.category !== IGNORED">
          <span class="muted"> · {{ dateSpan(matches) }}</span>
          <span v-if="matches.first && matches.undated" class="warning">
            · {{ formatCount(matches.undated) }} without a date</span
          >
        </template>
        <span v-if="matches.shadowed" class="muted">
          · {{ formatCount(matches.shadowed) }} taken by an earlier rule</span
        >
      </p>
      <p v-if="matches.dateDoubt" class="warning selectable">{{ matches.dateDoubt }}</p>
      <p v-for="{ path, date } in matches.examples.slice(0, EXAMPLES)" :key="path" class="row small muted">
        <span class="cut selectable" :title="path">{{ path }}</span>
        <span v-if="date" class="date faint figures">→ {{ date }}</span>
      </p>
    </div>
  </div>
</template>

<style scoped>
.rule {
  padding: 8px 0 10px;
  border-bottom: 1px solid var(--line-soft);
}

.actions {
  gap: 2px;

  > [aria-disabled='true'] {
    opacity: 0.35;
  }
}

.matches {
  grid-column: 2 / -1;
  padding-left: 9px;
}

.date {
  flex: none;
}
</style>

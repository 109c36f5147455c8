<script setup lang="ts">
import { Info, TriangleAlert } from '@lucide/vue'
import { computed, reactive } from 'vue'
import { groupCaveats } from '../../contract/conversion.ts'
import type { Caveat } from '../../contract/data-type.ts'
import type { Notice } from '../../contract/dataset.ts'
import { formatCount } from '../ui/format.ts'

const FIRST_COLUMNS = 4

/** Of the `notices`, only warnings are shown. */
const { caveats, notices = [] } = defineProps<{ caveats: Caveat[]; notices?: Notice[] }>()
const lines = computed(() => [
  ...notices
    .filter(({ level }) => level === 'warning')
    .map(({ message }) => ({ level: 'warning', columns: [], message })),
  ...groupCaveats(caveats),
])
const unfolded = reactive(new Set<string>())
const shown = (columns: string[], message: string): string[] =>
  unfolded.has(message) ? columns : columns.slice(0, FIRST_COLUMNS)
</script>

<template>
  <ul v-if="lines.length" aria-label="Changes">
    <li
      v-for="{ level, columns, message } in lines"
      :key="message"
      class="row"
      :class="{ stressed: level !== 'changed' }"
    >
      <Info v-if="level === 'changed'" class="faint" />
      <TriangleAlert
        v-else
        class="warning"
        role="img"
        :aria-label="level === 'lossy' ? 'Lossy' : 'Warning'"
        :aria-hidden="false"
      />
      <p class="selectable">
        <strong v-if="columns.length">
          {{ shown(columns, message).join(', ') }}
          <button
            v-if="shown(columns, message).length < columns.length"
            class="link"
            @click="unfolded.add(message)"
          >
            and {{ formatCount(columns.length - FIRST_COLUMNS) }} more
          </button>
        </strong>
        <span :class="{ muted: level === 'changed' }">{{ message }}</span>
      </p>
    </li>
  </ul>
</template>

<style scoped>
ul {
  display: grid;
  gap: 2px;
}

li {
  align-items: flex-start;
  padding: 3px 8px;
  border-radius: var(--radius);

  > svg {
    margin-top: 2px;
  }
}

strong {
  margin-right: 8px;
  font-weight: 500;
}

.stressed {
  background: var(--warning-soft);
}
</style>

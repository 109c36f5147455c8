<script setup lang="ts">
import { computed, ref } from 'vue'
import { figureText, pText, termLabel } from '../../contract/regression-text.ts'
import type { Term } from '../../contract/regression.ts'
import { formatCount } from '../ui/format.ts'
import { oneLine } from '../ui/values.ts'

/** Of each category, until all are asked for. */
const FIRST_LEVELS = 8
const MAX_LABEL = 160

const { terms } = defineProps<{ terms: Term[] }>()
const opened = ref(new Set<string | undefined>())
const groups = computed(() =>
  [...Map.groupBy(terms, ({ column }) => column)].map(([column, all]) => {
    const isLong = all.length > FIRST_LEVELS + 4
    const isOpen = opened.value.has(column)
    return {
      column,
      isLong,
      isOpen,
      count: all.length,
      shown: isLong && !isOpen ? all.slice(0, FIRST_LEVELS) : all,
    }
  }),
)
/** Names wrap, as a level at the end of one is what tells it from the next. */
function shortLabel(term: Term): string {
  const label = termLabel(term)
  return label.length > MAX_LABEL ? `${label.slice(0, MAX_LABEL)}…` : label
}

const toggle = (column?: string): unknown => opened.value.delete(column) || opened.value.add(column)
</script>

<template>
  <div class="terms">
    <table class="table" aria-label="Coefficients">
      <thead>
        <tr>
          <th scope="col">Term</th>
          <th scope="col" class="figures">Estimate</th>
          <th scope="col" class="figures">Std. error</th>
          <th scope="col" class="figures">t</th>
          <th scope="col" class="figures">p</th>
          <th scope="col" class="figures interval" title="The 95% confidence interval">95% from</th>
          <th scope="col" class="figures interval">to</th>
        </tr>
      </thead>
      <tbody v-for="{ column, isLong, isOpen, count, shown } in groups" :key="column">
        <tr v-for="term in shown" :key="term.name">
          <th scope="row" :title="term.name">
            <div class="name">{{ oneLine(shortLabel(term)) }}</div>
          </th>
          <td class="figures estimate" :title="String(term.estimate)">{{ figureText(term.estimate) }}</td>
          <td class="figures">{{ figureText(term.standardError, 4) }}</td>
          <td class="figures">{{ figureText(term.t, 3) }}</td>
          <td class="figures">{{ pText(term.p) }}</td>
          <td v-for="end in [0, 1]" :key="end" class="figures interval muted">
            {{ figureText(term.interval?.[end] ?? null) }}
          </td>
        </tr>
        <tr v-if="isLong">
          <td colspan="7">
            <button class="link small" :aria-expanded="isOpen" @click="toggle(column)">
              {{ isOpen ? 'Show fewer' : `Show all ${formatCount(count)}` }} terms of {{ column }}
            </button>
          </td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
.terms {
  overflow-x: auto;
  user-select: text;
}

.table {
  tbody th {
    color: inherit;
    font-size: inherit;
    font-weight: 400;
  }

  .figures {
    padding-inline: 14px 0;
  }
}

.name {
  width: max-content;
  max-width: max(32cqw, 150px);
  overflow-wrap: anywhere;
}

@container (width < 620px) {
  .interval {
    display: none;
  }
}

.estimate {
  font-weight: 600;
}
</style>

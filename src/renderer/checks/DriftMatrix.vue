<script setup lang="ts">
import { computed, ref } from 'vue'
import type { DriftCell, DriftRun } from '../../contract/checks.ts'
import ReportCard from '../reports/ReportCard.vue'
import { counted, formatCount } from '../ui/format.ts'
import AnswerState from './AnswerState.vue'
import { useChecks } from './context.ts'
import PageControls from './PageControls.vue'
import RowsLink from './RowsLink.vue'

const SIZE = 12
const COLUMNS_ON_PAPER = 4

const offset = ref(0)
const { result, failure } = useChecks().useDrift(() => ({ offset: offset.value, limit: SIZE }))

const span = (first: string, last: string): string => (first === last ? first : `${first} to ${last}`)
const filesOf = ({ first, last }: DriftRun): string => span(first.name, last.name)
const datesOf = ({ first, last }: DriftRun): string =>
  first.date && last.date ? `${span(first.date, last.date)} · ` : ''
const typeOf = ({ type }: DriftCell): string => (type === null ? '–' : type === 'empty' ? 'no values' : type)

const note = computed(() => {
  const { alike = 0, differing = 0 } = result.value?.leftOut ?? {}
  return [
    'Files in a row that have the same columns share a line. A type is the one that those files alone would get.',
    alike > 0 && `Not shown: ${counted(alike, 'column')} alike in every file.`,
    differing > 0 && `Nor is there room for ${formatCount(differing)} more that differ.`,
  ]
    .filter(Boolean)
    .join(' ')
})
</script>

<template>
  <ReportCard title="Columns by file" :columns="12" :note>
    <template #controls>
      <PageControls v-model="offset" :list="result" :size="SIZE" label="Columns by file" />
    </template>
    <div v-if="result" class="scroller" tabindex="0">
      <table :class="{ many: result.columns.length > COLUMNS_ON_PAPER }" aria-label="Columns by file">
        <thead class="caption">
          <tr>
            <th class="files">Files</th>
            <th v-for="name in result.columns" :key="name" class="cut" :title="name">{{ name }}</th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="(run, index) in result.items" :key="index">
            <th class="files" scope="row">
              <div class="cut" :title="filesOf(run)">
                <RowsLink :mark="run.kept > 0 && run.rows" :label="filesOf(run)">{{ filesOf(run) }}</RowsLink>
              </div>
              <div class="cut small muted">
                {{ datesOf(run) }}{{ counted(run.files, 'file') }} · {{ counted(run.kept, 'row') }}
              </div>
            </th>
            <td
              v-for="(cell, place) in run.cells"
              :key="place"
              class="small"
              :class="{
                absent: cell.type === null,
                blank: cell.type === 'empty',
                changed: cell.changes.length,
              }"
              :title="cell.type === null ? `${result.columns[place]} is not in these files` : undefined"
            >
              {{ typeOf(cell) }} <strong v-if="cell.changes.length">{{ cell.changes.join(', ') }}</strong>
            </td>
          </tr>
        </tbody>
      </table>
    </div>
    <AnswerState v-else :failure />
  </ReportCard>
</template>

<style scoped>
.scroller {
  overflow-x: auto;
}

table {
  border-spacing: 0;
}

th,
td {
  border-right: 3px solid var(--surface);
  border-bottom: 3px solid var(--surface);
  font-weight: inherit;
}

thead th {
  max-width: 160px;
  padding: 0 6px 2px;
}

th.files {
  position: sticky;
  left: 0;
  max-width: 400px;
  padding: 2px 12px 2px 0;
  background: var(--surface);
  text-align: left;
}

td {
  min-width: 84px;
  padding: 2px 8px;
  border-radius: 7px;
  background: var(--accent-soft) padding-box;
  text-align: center;
  white-space: nowrap;

  > strong {
    display: block;
    color: var(--warning);
  }
}

.blank {
  background: var(--hover) padding-box;
  color: var(--muted);
}

.changed {
  background: color-mix(in srgb, #f0a020 22%, transparent) padding-box;
}

.absent {
  background: var(--hatching) padding-box;
  color: var(--muted);
}

/* Paper does not scroll, so many columns are turned on their side. */
@media print {
  .card {
    break-inside: avoid;
  }

  .many :is(th:not(.files), td) {
    min-width: 0;
    max-height: 130px;
    padding: 4px 1px;
    writing-mode: vertical-rl;
  }

  th.files {
    max-width: 220px;
  }
}
</style>

<script setup lang="ts">
import { computed, ref } from 'vue'
import { type AnatomySummary, groupsCalled, type Skipping } from '../../contract/inspect.ts'
import type { Source } from '../../contract/recipe.ts'
import { capitalised } from '../../contract/text.ts'
import AnswerState from '../checks/AnswerState.vue'
import PageControls from '../checks/PageControls.vue'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import ReportCard from '../reports/ReportCard.vue'
import { counted, formatBytes, formatCount } from '../ui/format.ts'
import ChunkCells from './ChunkCells.vue'
import { countText } from './wording.ts'

const PAGE = 12

/** Each group, with its chunk of one column. The slot is for the choice of that. */
const {
  file,
  anatomy,
  column,
  skipping = undefined,
} = defineProps<{
  file: Source
  anatomy: AnatomySummary
  column: number | null
  skipping?: Skipping
}>()
const offset = ref(0)
const title = computed(() => capitalised(groupsCalled(anatomy.groupNoun)))
const { result: groups, failure } = useQuery(
  () => ({ columns: column === null ? [] : [column], paging: { offset: offset.value, limit: PAGE } }),
  ({ columns, paging }) => api.anatomyGroups(file, columns, paging),
)
const hasChunks = computed(() => Boolean(groups.value?.[0]?.chunks.length))
const ruledOutBy = (number: number): string | undefined =>
  skipping?.filtered[skipping.ruledOutBy[number - 1]]?.name

defineExpose({ reveal: (index: number) => (offset.value = index - (index % PAGE)) })
</script>

<template>
  <ReportCard :title :columns="12">
    <template #controls>
      <PageControls
        v-model="offset"
        :label="groupsCalled(anatomy.groupNoun)"
        :list="{ total: anatomy.groupCount }"
        :size="PAGE"
      />
      <slot />
    </template>
    <table v-if="groups" class="table dense" :aria-label="title">
      <thead>
        <tr>
          <th class="figures number">No.</th>
          <th v-if="skipping">Verdict</th>
          <th v-else class="figures count">At byte</th>
          <th class="figures rows">Rows</th>
          <th class="figures short">Size</th>
          <template v-if="hasChunks">
            <th class="figures rows">This column</th>
            <th class="figures rows">Nulls</th>
            <th>Minimum</th>
            <th>Maximum</th>
            <th v-if="!skipping">Encodings</th>
          </template>
          <td v-else-if="!skipping" />
        </tr>
      </thead>
      <tbody>
        <tr
          v-for="{ number, offset: start, rows, bytes, chunks: [chunk] } in groups"
          :key="number"
          :class="{ muted: ruledOutBy(number) !== undefined }"
        >
          <td class="figures muted">{{ formatCount(number) }}</td>
          <td v-if="!skipping" class="figures muted">{{ formatCount(start) }}</td>
          <td v-else-if="ruledOutBy(number) === undefined" class="accent"><strong>Read</strong></td>
          <td v-else class="cut">Skipped by {{ ruledOutBy(number) }}</td>
          <td class="figures">{{ countText(rows) }}</td>
          <td class="figures" :title="counted(bytes, 'byte')">{{ formatBytes(bytes) }}</td>
          <template v-if="chunk">
            <td class="figures" :title="counted(chunk.bytes, 'byte')">{{ formatBytes(chunk.bytes) }}</td>
            <ChunkCells :chunk :with-encodings="!skipping" />
          </template>
          <td v-else-if="!skipping" />
        </tr>
      </tbody>
    </table>
    <AnswerState v-else :failure />
  </ReportCard>
</template>

<style scoped>
.number {
  width: 64px;
}

.short {
  width: 80px;
}

.rows {
  width: 96px;
}
</style>

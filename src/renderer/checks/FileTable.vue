<script setup lang="ts">
import { ref, watch } from 'vue'
import ReportCard from '../reports/ReportCard.vue'
import { counted, formatCount } from '../ui/format.ts'
import SearchField from '../ui/SearchField.vue'
import AnswerState from './AnswerState.vue'
import { useChecks } from './context.ts'
import PageControls from './PageControls.vue'
import RowsLink from './RowsLink.vue'

const SIZE = 50
const COUNTS = { kept: 'Rows', short: 'Of them short', setAside: 'Set aside' }

const { useFiles, live } = useChecks()
const [search, offset] = [ref(''), ref(0)]
watch(search, () => (offset.value = 0), { flush: 'sync' })
const { result, failure } = useFiles(() => ({ search: search.value, offset: offset.value, limit: SIZE }))
</script>

<template>
  <ReportCard title="Rows per file" :columns="12">
    <template #controls>
      <PageControls v-model="offset" :list="result" :size="SIZE" label="Rows per file" />
      <SearchField v-if="live" v-model="search" label="Find a file or date" />
    </template>
    <AnswerState v-if="!result" :failure />
    <p v-else-if="result.total === 0" class="muted">No file’s name or date contains this.</p>
    <table v-else class="table dense" aria-label="Rows per file">
      <thead>
        <tr>
          <th>File</th>
          <th v-if="result.items.some(({ date }) => date)" class="date">Date</th>
          <th v-for="heading in COUNTS" :key="heading" class="count figures">{{ heading }}</th>
        </tr>
      </thead>
      <tbody>
        <tr class="sums">
          <td :colspan="result.items.some(({ date }) => date) ? 2 : 1">
            {{
              search.trim()
                ? `${counted(result.total, 'file')} found`
                : `Total of ${counted(result.total, 'file')}`
            }}
          </td>
          <td v-for="(_, count) in COUNTS" :key="count" class="figures">
            {{ formatCount(result.sums[count]) }}
          </td>
        </tr>
        <tr v-for="(file, index) in result.items" :key="index">
          <td>
            <div
              class="share cut"
              :style="{ '--share': `${(100 * file.kept) / (result.mostKept || 1)}%` }"
              :title="file.name"
            >
              <RowsLink :mark="file.kept > 0 && file.rows" :label="file.name">{{ file.name }}</RowsLink>
            </div>
          </td>
          <td v-if="result.items.some(({ date }) => date)" class="cut muted">{{ file.date }}</td>
          <td class="figures" :class="{ warning: !file.kept }">{{ formatCount(file.kept) }}</td>
          <td
            v-for="(count, place) in [file.short, file.setAside]"
            :key="place"
            class="figures"
            :class="count ? 'warning' : 'faint'"
          >
            {{ formatCount(count) }}
          </td>
        </tr>
      </tbody>
    </table>
  </ReportCard>
</template>

<style scoped>
.date {
  width: 150px;
}

.sums {
  font-weight: 600;
}
</style>

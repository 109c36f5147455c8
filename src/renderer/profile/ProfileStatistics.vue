<script setup lang="ts">
import { computed } from 'vue'
import type { Column } from '../../contract/columns.ts'
import type { ColumnProfile } from '../../contract/view.ts'
import { counted } from '../ui/format.ts'
import { formatterFor, groupDigits, oneLine } from '../ui/values.ts'

const ROUNDED = new Intl.NumberFormat('en-US', {
  useGrouping: false,
  maximumFractionDigits: 2,
  maximumSignificantDigits: 6,
  roundingPriority: 'morePrecision',
})

const { column, profile, formatted } = defineProps<{
  column: Column
  profile: ColumnProfile
  formatted: boolean
}>()

const statistics = computed(() => {
  const format = formatterFor(column, formatted)
  const value = (text: string): string => (text === '' ? '“ ”' : oneLine(format(text.slice(0, 200))))
  const rounded = (text: string): string => format(formatted ? ROUNDED.format(Number(text)) : text)
  const all: [string, string | number | null, (text: string) => string][] = [
    ['Minimum', profile.min, value],
    ['Lower quartile', profile.lowerQuartile, value],
    ['Median', profile.median, value],
    ['Upper quartile', profile.upperQuartile, value],
    ['Maximum', profile.max, value],
    ['Mean', profile.mean, rounded],
    ['Standard deviation', profile.stddev, rounded],
    ['Sum', profile.sum, formatted ? groupDigits : String],
    ['Longest', profile.longest, (text) => counted(Number(text), 'character')],
  ]
  return all.flatMap(([name, exact, show]) =>
    exact === null ? [] : { name, exact: String(exact), shown: show(String(exact)) },
  )
})
</script>

<template>
  <dl class="form">
    <template v-for="{ name, exact, shown } in statistics" :key="name">
      <dt>{{ name }}</dt>
      <dd
        class="selectable"
        :class="{ cut: column.type.kind === 'text' }"
        :aria-label="name"
        :title="exact.slice(0, 500)"
      >
        {{ shown }}
      </dd>
    </template>
  </dl>
</template>

<style scoped>
dl {
  row-gap: 3px;
  line-height: 23px;
}
</style>

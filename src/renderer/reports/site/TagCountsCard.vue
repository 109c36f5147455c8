<script setup lang="ts">
import { computed } from 'vue'
import type { Tags } from '../../../contract/stack-exchange.ts'
import BarTable from '../../charts/BarTable.vue'
import { counted, formatCount } from '../../ui/format.ts'
import ReportCard from '../ReportCard.vue'
import { useSite } from './context.ts'

const { tags } = defineProps<{ tags: Tags }>()
const { tagRow } = useSite()
const rows = computed(() =>
  tags.topTags.map(({ tag, questions }) => ({ ...tagRow(tag, questions), cells: [formatCount(questions)] })),
)
</script>

<template>
  <ReportCard tall title="Most used" :columns="4">
    <template #controls>
      <span class="small muted">of {{ counted(tags.distinctTags, 'tag') }}</span>
    </template>
    <BarTable
      label="Most used tags"
      :headings="['Tag', 'Questions']"
      :rows
      hint="Filter the report by this tag"
    />
  </ReportCard>
</template>

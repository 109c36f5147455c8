<script setup lang="ts">
import { computed } from 'vue'
import type { WikiReport } from '../../../contract/wiki.ts'
import BarTable from '../../charts/BarTable.vue'
import { formatCount } from '../../ui/format.ts'
import ReportCard from '../ReportCard.vue'
import { useWiki } from './context.ts'

const { contributors } = defineProps<{ contributors: WikiReport['topContributors'] }>()
const { showRows, linkTo } = useWiki()

const rows = computed(() =>
  contributors.map(({ name, revisions, pages }) => ({
    label: name,
    size: revisions,
    cells: [revisions, pages].map(formatCount),
    link: linkTo(`Special:Contributions/${name}`),
    showRows: () => showRows(`Revisions by ${name}`, { contributor: name }),
  })),
)
</script>

<template>
  <ReportCard title="Top contributors" :columns="6" tall>
    <BarTable label="Top contributors" :headings="['Contributor', 'Revisions', 'Pages']" :rows numbered />
  </ReportCard>
</template>

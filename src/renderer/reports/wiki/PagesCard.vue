<script setup lang="ts">
import { computed } from 'vue'
import type { WikiPage } from '../../../contract/wiki.ts'
import BarTable from '../../charts/BarTable.vue'
import { formatBytes, formatCount } from '../../ui/format.ts'
import ReportCard from '../ReportCard.vue'
import { useWiki } from './context.ts'

const { pages, by } = defineProps<{ title: string; pages: WikiPage[]; by: 'bytes' | 'revisions' }>()
const { showRows, linkTo } = useWiki()

/** The measure that the pages are ranked by comes first. */
const inOrder = (size: string, revisions: string): string[] =>
  by === 'bytes' ? [size, revisions] : [revisions, size]

const rows = computed(() =>
  pages.map((page) => ({
    label: page.title,
    size: page[by],
    cells: inOrder(formatBytes(page.bytes), formatCount(page.revisions)),
    link: linkTo(page.title),
    showRows: () => showRows(`Revisions of ${page.title}`, { pageId: page.id }),
  })),
)
</script>

<template>
  <ReportCard :title :columns="6" tall>
    <BarTable :label="title" :headings="['Page', ...inOrder('Size', 'Revisions')]" :rows numbered />
  </ReportCard>
</template>

<script setup lang="ts">
import { computed } from 'vue'
import type { WikiMark, WikiReport } from '../../../contract/wiki.ts'
import { formatBytes, formatCount, formatShare } from '../../ui/format.ts'
import type { Figure } from '../figure.ts'
import FigureList from '../FigureList.vue'
import { useWiki } from './context.ts'

const ANY_SIZE = { fromBytes: 0, toBytes: Number.MAX_SAFE_INTEGER }

const { report } = defineProps<{ report: WikiReport }>()
const { showRows } = useWiki()

const counted = (name: string, count: number, mark: WikiMark, label = name): Figure => ({
  name,
  value: formatCount(count),
  showRows: count ? () => showRows(label, mark) : undefined,
})

function part(name: string, count: number, only: WikiMark['only'], of: 'pages' | 'revisions'): Figure {
  return { ...counted(name, count, { only }), detail: `${formatShare(count, report[of])} of ${of}` }
}

const figures = computed<Figure[]>(() => [
  { ...counted('Revisions', report.revisions, {}), leads: true },
  counted('Pages', report.pages, { pageSize: ANY_SIZE }, 'The latest revision of each page'),
  { name: 'Contributors', value: formatCount(report.contributors), detail: 'with a user name' },
  part('Redirects', report.redirects, 'redirects', 'pages'),
  part('Minor edits', report.minorRevisions, 'minor', 'revisions'),
  part('Anonymous edits', report.anonymousRevisions, 'anonymous', 'revisions'),
  { name: 'Text', value: formatBytes(report.textBytes), detail: 'in all revisions' },
])
</script>

<template>
  <FigureList class="card" :figures />
</template>

<script setup lang="ts">
import { computed } from 'vue'
import type { WikiReport } from '../../../contract/wiki.ts'
import BarTable from '../../charts/BarTable.vue'
import { formatCount } from '../../ui/format.ts'
import ReportCard from '../ReportCard.vue'
import { useWiki } from './context.ts'

const { namespaces } = defineProps<{ namespaces: WikiReport['namespaces'] }>()
const { scope, change, showRows, namespaceName } = useWiki()

const rows = computed(() =>
  namespaces.map(({ namespace, revisions, pages, redirects }) => {
    const chosen = namespace === scope.value.namespace
    return {
      label: namespaceName(namespace),
      size: revisions,
      cells: [revisions, pages, redirects].map(formatCount),
      chosen,
      pick: () => change({ namespace: chosen ? null : namespace }),
      showRows: () => showRows('Revisions', {}, { namespace }),
    }
  }),
)
</script>

<template>
  <ReportCard title="Namespaces" :columns="6" tall>
    <BarTable
      label="Namespaces"
      :headings="['Namespace', 'Revisions', 'Pages', 'Redirects']"
      :rows
      hint="Filter the report by this namespace"
    />
  </ReportCard>
</template>

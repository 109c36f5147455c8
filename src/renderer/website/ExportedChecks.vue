<script setup lang="ts">
import { computed, shallowRef } from 'vue'
import type { Paged, Paging } from '../../contract/checks.ts'
import CheckCard from '../checks/CheckCard.vue'
import '../checks/checks.css'
import { provideChecks } from '../checks/context.ts'
import DriftMatrix from '../checks/DriftMatrix.vue'
import type { ChecksPage } from '../checks/export/page.ts'
import FileTable from '../checks/FileTable.vue'
import { countFindings } from '../checks/verdict.ts'
import ReportHeading from '../reports/ReportHeading.vue'
import { counted } from '../ui/format.ts'
import ExportedProfile from './ExportedProfile.vue'
import PageFooter from './PageFooter.vue'

const { page } = defineProps<{ page: ChecksPage }>()

function inlined<Request extends Paging, List extends Paged<unknown>>(listOf: (request: Request) => List) {
  return (request: () => Request) => ({
    result: computed(() => {
      const [list, { offset, limit }] = [listOf(request()), request()]
      return { ...list, items: list.items.slice(offset, offset + limit), available: list.items.length }
    }),
    failure: shallowRef(),
    loading: shallowRef(false),
  })
}

provideChecks({
  useDrift: inlined(() => page.drift),
  useFiles: inlined(() => page.files),
  useListing: inlined(({ listing }) => page.listings[listing]!),
})

const facts = [
  counted(page.rows.kept, 'row'),
  counted(page.profiles.length, 'column'),
  counted(page.files.total, 'file'),
  countFindings(page.checks.map(({ result }) => result)) || 'nothing found',
]
</script>

<template>
  <main class="report">
    <ReportHeading :title="page.title" :sections="['Checks', 'Files', 'Profile']">{{
      facts.join(' · ')
    }}</ReportHeading>
    <section aria-label="Checks" tabindex="-1">
      <div class="cards check-cards">
        <CheckCard v-for="{ title, result } in page.checks" :key="title" :title :result />
      </div>
    </section>
    <section aria-label="Files" tabindex="-1">
      <h2>Files</h2>
      <div class="cards check-cards">
        <DriftMatrix v-if="page.files.total > 1" />
        <FileTable />
      </div>
    </section>
    <section aria-label="Profile" tabindex="-1">
      <h2>Profile</h2>
      <ExportedProfile :profiles="page.profiles" :rows="page.rows.kept" />
    </section>
    <PageFooter :page>Every figure is of all rows.</PageFooter>
  </main>
</template>

<style scoped>
.report > * {
  max-width: 1140px;
}

section {
  outline: none;
}

h2 {
  padding: 24px 2px 10px;
  break-after: avoid;
}

@media print {
  :deep(nav button) {
    display: none;
  }

  /* A grid is cut between pages at the wrong places. */
  .cards {
    display: block;

    > * {
      margin-bottom: 8px;
    }
  }
}
</style>

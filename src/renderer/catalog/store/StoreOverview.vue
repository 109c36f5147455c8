<script setup lang="ts">
import { IGNORED, type Store } from '../../../contract/catalog.ts'
import { bucketLabel } from '../../../contract/feeds/bucket.ts'
import { desktop } from '../../connection/client.ts'
import ReportCard from '../../reports/ReportCard.vue'
import { formatBytes, formatCount } from '../../ui/format.ts'
import { useCatalog } from '../catalog.ts'
import { dateSpan } from '../dates.ts'
import ProposalCard from './ProposalCard.vue'
import ScanCard from './ScanCard.vue'
import SharingCard from './SharingCard.vue'

const { store } = defineProps<{ store: Store }>()
const emit = defineEmits<{ showFiles: [category: string] }>()
const catalog = useCatalog()

function show(category: string): void {
  if (category === IGNORED) emit('showFiles', category)
  else catalog.showCategory({ store: store.path, category })
}
</script>

<template>
  <div class="report">
    <header class="row">
      <div class="grow">
        <h1 class="cut">{{ store.name }}</h1>
        <p v-if="store.bucket" class="cut muted selectable">{{ bucketLabel(store.bucket) }}</p>
        <button
          v-else
          class="path cut muted opens"
          title="Show the folder"
          @click="desktop.call('showInFolder', store.path)"
        >
          {{ store.path }}
        </button>
      </div>
      <button v-if="store.bucket" class="button quiet" @click="catalog.connecting = { start: store.bucket }">
        Access…
      </button>
      <button class="button quiet" @click="catalog.removing = store">Remove…</button>
    </header>
    <div class="cards">
      <ProposalCard :store />
      <ReportCard title="Categories" :columns="12">
        <template #controls>
          <button class="link small" @click="catalog.showStore(store.path, 'rules')">Edit the rules</button>
        </template>
        <table v-if="store.categories.length" class="table" aria-label="Categories">
          <thead>
            <tr>
              <th>Category</th>
              <th>Dates</th>
              <th class="figures">Files</th>
              <th class="figures">Size</th>
              <th class="figures">Gaps</th>
              <th class="figures">Without a date</th>
            </tr>
          </thead>
          <tbody>
            <tr v-for="totals in store.categories" :key="totals.name">
              <td>
                <button class="name link cut" @click="show(totals.name)">{{ totals.name }}</button>
              </td>
              <td class="muted">{{ dateSpan(totals) }}</td>
              <td class="figures">
                <button class="opens" title="List these files" @click="emit('showFiles', totals.name)">
                  {{ formatCount(totals.files) }}
                </button>
              </td>
              <td class="figures">{{ formatBytes(totals.bytes) }}</td>
              <td class="figures" :class="totals.gaps ? 'warning' : 'faint'">
                {{ formatCount(totals.gaps) }}
              </td>
              <td class="figures" :class="{ faint: !totals.undated }">{{ formatCount(totals.undated) }}</td>
            </tr>
          </tbody>
        </table>
        <p v-else class="muted">No files yet. Rescan once some have arrived, or turn on Watch.</p>
      </ReportCard>
      <ScanCard :scan="store.lastScan" />
      <SharingCard :store />
    </div>
  </div>
</template>

<style scoped>
.report > header {
  padding-block: 16px 10px;
}

h1 {
  font-size: var(--display);
  letter-spacing: -0.015em;
}

.path,
.name {
  display: block;
  max-width: 100%;
}

.name {
  max-width: 280px;
}
</style>

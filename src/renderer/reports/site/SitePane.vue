<script setup lang="ts">
import { computed } from 'vue'
import type { Dataset } from '../../../contract/dataset.ts'
import DatasetRunOn from '../../cluster/DatasetRunOn.vue'
import { useDatasets } from '../../datasets/datasets.ts'
import { shortName } from '../../datasets/sites.ts'
import ExportButton from '../export/ExportButton.vue'
import { useReports } from '../reports.ts'
import ReportScroller from '../ReportScroller.vue'
import AddressField from './AddressField.vue'
import { provideSite } from './context.ts'
import SiteBar from './SiteBar.vue'
import SiteReport from './SiteReport.vue'
import { useLiveSite } from './use-live-site.ts'

const { posts } = defineProps<{ posts: Dataset }>()
const datasets = useDatasets()
const reports = useReports()
const site = computed(() => datasets.siteWith(posts))
const context = useLiveSite(site)
provideSite(context)
const { parts, address, settings } = context
const ready = computed(() => Object.values(parts).every(({ loading }) => !loading.value))
</script>

<template>
  <SiteBar><DatasetRunOn /><ExportButton :sites="[site]" :settings /></SiteBar>
  <ReportScroller :id="posts.id" :ready>
    <SiteReport :name="shortName(site)">
      <AddressField :model-value="address" @update:model-value="reports.setAddress(posts, $event)" />
    </SiteReport>
  </ReportScroller>
</template>

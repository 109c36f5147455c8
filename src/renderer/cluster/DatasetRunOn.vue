<script setup lang="ts">
import type { Cluster } from '../../contract/cluster.ts'
import { useLayout } from '../shell/layout.ts'
import { useView } from '../view/use-view.ts'
import RunOnMenu from './RunOnMenu.vue'

const { dataset, section } = useView()
const layout = useLayout()

async function move(cluster?: Cluster): Promise<void> {
  const [from, shown, { dialog }] = [dataset.value, section.value, layout]
  const { moveDataset } = await import('./move.ts')
  if ((await moveDataset(from, cluster, shown)) && dialog) layout.dialog = dialog
}
</script>

<template>
  <!-- A query's result is on this computer, wherever the query ran. -->
  <RunOnMenu v-if="!dataset.source.query" :cluster="dataset.source.cluster" @choose="move" />
</template>

<script setup lang="ts">
import { Laptop } from '@lucide/vue'
import type { Cluster } from '../../contract/cluster.ts'
import { SECTIONS } from '../datasets/tabs.ts'
import StateMessage from '../ui/StateMessage.vue'
import { useView } from '../view/use-view.ts'
import { useClusters } from './clusters.ts'
import DatasetRunOn from './DatasetRunOn.vue'

defineProps<{ cluster: Cluster }>()
const clusters = useClusters()
const { section } = useView()
</script>

<template>
  <StateMessage
    :icon="Laptop"
    :title="`The ${SECTIONS[section]} section works only on this computer`"
    :detail="`This dataset’s rows are on the cluster ${clusters.nameOf(cluster)}. Choose this computer to read its source here as well.`"
  >
    <DatasetRunOn />
  </StateMessage>
</template>

<script setup lang="ts">
import { Check, ChevronDown, Laptop, Network, Plus, Settings2 } from '@lucide/vue'
import { type Cluster, sameCluster } from '../../contract/cluster.ts'
import { usePopupMenu } from '../ui/popup-menu.ts'
import { useClusters } from './clusters.ts'

/** A menu and not a select, since a choice may start a job, which no arrow key should. */
const { cluster } = defineProps<{ cluster?: Cluster }>()
const emit = defineEmits<{ choose: [cluster: Cluster | undefined] }>()
const clusters = useClusters()
const menu = usePopupMenu()

function choose(chosen?: Cluster): void {
  if (!sameCluster(chosen, cluster)) emit('choose', chosen)
}

function show(event: Event): void {
  const places = [{ id: 'This computer', cluster: undefined }, ...clusters.choicesWith(cluster)]
  menu.dropDown(
    event,
    places.map(({ id, cluster: each }) => ({
      label: id,
      icon: sameCluster(each, cluster) ? Check : each ? Network : Laptop,
      run: () => choose(each),
    })),
    [
      { label: 'Add a cluster…', icon: Plus, run: () => (clusters.editing = { use: choose }) },
      ...places.slice(1, 2).map((first) => ({
        label: 'Change or test a cluster…',
        icon: Settings2,
        run: () => (clusters.editing = { start: cluster ?? first.cluster }),
      })),
    ],
  )
}
</script>

<template>
  <button type="button" class="run-on button quiet" aria-haspopup="menu" :title="cluster?.url" @click="show">
    <Network v-if="cluster" class="accent" />
    <span class="muted">Run on</span>
    <span class="cut" :class="{ accent: cluster }">{{
      cluster ? clusters.nameOf(cluster) : 'this computer'
    }}</span>
    <ChevronDown class="faint" />
  </button>
</template>

<style scoped>
.run-on {
  gap: 5px;
  max-width: 240px;
}
</style>

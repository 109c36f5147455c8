<script setup lang="ts">
import { computed } from 'vue'
import type { QueryPlace } from '../../contract/sql.ts'
import { useClusters } from '../cluster/clusters.ts'
import { useDraft } from './draft.ts'
import { placeKey } from './library.ts'
import { useSqlServer } from './server.ts'

const ADD = 'add'

const clusters = useClusters()
const draft = useDraft()
const servers = useSqlServer()
const places = computed((): { label: string; place: QueryPlace }[] => [
  { label: 'This computer', place: {} },
  ...clusters.choicesWith(draft.cluster).map(({ id, cluster }) => ({ label: id, place: { cluster } })),
  ...servers.all.map((server) => ({ label: server.url, place: { server } })),
])

function choose({ target }: Event): void {
  const select = target as HTMLSelectElement
  const chosen = places.value[select.selectedIndex]
  if (chosen) return void (draft.place = chosen.place)
  select.value = placeKey(draft.place)
  clusters.editing = { use: (cluster) => (draft.place = { cluster }) }
}
</script>

<template>
  <select class="field" aria-label="Run on" title="Run on" :value="placeKey(draft.place)" @change="choose">
    <option v-for="{ label, place } in places" :key="label" :value="placeKey(place)">{{ label }}</option>
    <option :value="ADD">Add a cluster…</option>
  </select>
</template>

<style scoped>
select {
  flex: 0 1 auto;
  min-width: 64px;
  max-width: 32%;
  field-sizing: content;
  text-overflow: ellipsis;
}
</style>

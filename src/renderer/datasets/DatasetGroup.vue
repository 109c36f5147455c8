<script setup lang="ts">
import { ChevronRight, FileArchive, MessagesSquare } from '@lucide/vue'
import { computed, ref } from 'vue'
import DatasetItem from './DatasetItem.vue'
import type { Group } from './groups.ts'
import { useTabs } from './tabs.ts'

/** A `folded` group shows its members only while one of them is open, or once it is clicked. */
const { group, folded } = defineProps<{ group: Group; folded: boolean }>()
const tabs = useTabs()
const chosen = ref<boolean>()
const open = computed(() => chosen.value ?? (!folded || group.members.some(({ id }) => id === tabs.activeId)))
</script>

<template>
  <h3 v-if="group.name">
    <button
      class="entry row muted"
      :title="group.members[0].source.path"
      :aria-expanded="open"
      @click="chosen = !open"
    >
      <component :is="group.isSite ? MessagesSquare : FileArchive" class="faint" />
      <span class="cut grow">{{ group.name }}</span>
      <ChevronRight v-if="!open" class="faint" />
    </button>
  </h3>
  <ul v-if="open" :class="{ nested: group.name }">
    <DatasetItem v-for="dataset in group.members" :key="dataset.id" :dataset />
  </ul>
</template>

<style scoped>
button {
  margin-top: 4px;
  font-weight: 400;
}
</style>

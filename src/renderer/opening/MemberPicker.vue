<script setup lang="ts">
import { computed, shallowRef } from 'vue'
import CheckList from '../ui/CheckList.vue'
import { fileName, formatBytes, plural } from '../ui/format.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import { type Listing, useOpening } from './opening.ts'

const { listing } = defineProps<{ listing: Listing }>()
const opening = useOpening()
const chosen = shallowRef(new Set<Listing['members'][number]>())
const bytes = computed(() => [...chosen.value].reduce((sum, member) => sum + (member.bytes ?? 0), 0))

function openChosen(): void {
  const members = listing.members.filter((member) => chosen.value.has(member))
  if (members.length > 0) opening.pick(members.map(({ source }) => source))
}
</script>

<template>
  <ModalDialog
    :title="fileName(listing.path)"
    :description="`This ${listing.kind} holds ${plural(listing.members.length, 'file')}. Each one you choose becomes a dataset.`"
    @close="opening.pick([])"
  >
    <CheckList
      v-slot="{ item }"
      v-model="chosen"
      :items="listing.members"
      noun="files"
      @activate="opening.pick([$event.source])"
      @keydown.enter="openChosen"
    >
      {{ item.bytes === null ? '' : formatBytes(item.bytes) }}
    </CheckList>
    <template #actions>
      <span class="grow muted figures">{{ bytes ? `${formatBytes(bytes)} to read` : '' }}</span>
      <button class="button" @click="opening.pick([])">Cancel</button>
      <button class="button primary" :disabled="chosen.size === 0" @click="openChosen">
        Open{{ chosen.size > 1 ? ` ${plural(chosen.size, 'file')}` : '' }}
      </button>
    </template>
  </ModalDialog>
</template>

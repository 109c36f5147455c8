<script setup lang="ts">
import { Database } from '@lucide/vue'
import { computed, shallowRef } from 'vue'
import { useCatalog } from '../catalog/catalog.ts'
import CheckList from '../ui/CheckList.vue'
import { fileName, formatBytes, plural } from '../ui/format.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import { type Listing, useOpening } from './opening.ts'

const { listing } = defineProps<{ listing: Listing }>()
const catalog = useCatalog()
const opening = useOpening()
const chosen = shallowRef(new Set<Listing['members'][number]>())
const bytes = computed(() => [...chosen.value].reduce((sum, member) => sum + (member.bytes ?? 0), 0))

function openChosen(): void {
  const members = listing.members.filter((member) => chosen.value.has(member))
  if (members.length > 0) opening.pick(members.map(({ source }) => source))
}

function addStore(): void {
  void catalog.add(listing.path)
  opening.pick([])
}
</script>

<template>
  <ModalDialog
    :title="fileName(listing.path)"
    :description="`This ${listing.kind} holds ${plural(listing.members.length, 'file')}.${listing.kind === 'archive' ? ' Each one you choose becomes a dataset.' : ''}`"
    @close="opening.pick([])"
  >
    <template v-if="listing.kind === 'folder'">
      <div class="store row">
        <p class="grow">
          <strong>A folder of feeds?</strong><br />
          <span class="muted"
            >Sort its files into categories, see what is missing, and open each category as one table.</span
          >
        </p>
        <button class="button" :class="{ primary: chosen.size === 0 }" @click="addStore">
          <Database /> Add as a store
        </button>
      </div>
      <p class="caption">Or pick single files. Each becomes a dataset.</p>
    </template>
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
      <button
        class="button"
        :class="{ primary: chosen.size > 0 }"
        :disabled="chosen.size === 0"
        @click="openChosen"
      >
        Open{{ chosen.size > 1 ? ` ${plural(chosen.size, 'file')}` : '' }}
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.store {
  gap: 16px;
  padding: 12px 14px;
  border-radius: 10px;
  background: var(--accent-soft);
}
</style>

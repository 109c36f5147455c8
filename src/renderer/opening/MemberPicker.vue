<script setup lang="ts">
import { Database, Table2 } from '@lucide/vue'
import { computed, shallowRef } from 'vue'
import { partitionedTable, partitionsOf } from '../../contract/partitions.ts'
import { useCatalog } from '../catalog/catalog.ts'
import { useBatch } from '../convert/batch.ts'
import CheckList from '../ui/CheckList.vue'
import { counted, fileName, formatBytes } from '../ui/format.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import { type Listing, useOpening } from './opening.ts'

const { listing } = defineProps<{ listing: Listing }>()
const batch = useBatch()
const catalog = useCatalog()
const opening = useOpening()
const chosen = shallowRef(new Set<Listing['members'][number]>())
const bytes = computed(() => [...chosen.value].reduce((sum, member) => sum + (member.bytes ?? 0), 0))
const members = computed(() => listing.members.filter((member) => chosen.value.has(member)))
const [container, noun] =
  listing.kind === 'archive' && /\.xls[xm]$/i.test(listing.path)
    ? ['workbook', 'sheet']
    : [listing.kind, 'file']
const table = computed(
  () =>
    listing.kind === 'folder' &&
    partitionedTable(listing.members.map(({ name, source: { path } }) => ({ name, path }))),
)

function openChosen(): void {
  if (members.value.length > 0) opening.pick(members.value.map(({ source }) => source))
}

function convertChosen(): void {
  batch.gather(members.value)
  opening.pick([])
}

function addStore(): void {
  void catalog.add(listing.path)
  opening.pick([])
}
</script>

<template>
  <ModalDialog
    :title="fileName(listing.path)"
    :description="`This ${container} holds ${counted(listing.members.length, noun)}.${listing.kind === 'archive' ? ' Each one you choose becomes a dataset.' : ''}`"
    @close="opening.pick([])"
  >
    <template v-if="listing.kind === 'folder'">
      <div v-if="table" class="store row">
        <p class="grow">
          <strong>A partitioned table</strong><br />
          <span class="muted"
            >Its folders split the rows by {{ [...partitionsOf(table.path).keys()].join(', ') }}.</span
          >
        </p>
        <button class="button" :class="{ primary: chosen.size === 0 }" @click="opening.pick([table])">
          <Table2 /> Open as one table
        </button>
      </div>
      <div class="store row">
        <p class="grow">
          <strong>A folder of feeds?</strong><br />
          <span class="muted"
            >Sort its files into categories, see what is missing, and open each category as one table.</span
          >
        </p>
        <button class="button" :class="{ primary: chosen.size === 0 && !table }" @click="addStore">
          <Database /> Add as a store
        </button>
      </div>
      <p class="caption">Or pick single files. Each becomes a dataset.</p>
    </template>
    <CheckList
      v-slot="{ item }"
      v-model="chosen"
      :items="listing.members"
      :noun="`${noun}s`"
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
        title="Convert each, without making a dataset of it"
        :disabled="chosen.size === 0"
        @click="convertChosen"
      >
        Convert…
      </button>
      <button
        class="button"
        :class="{ primary: chosen.size > 0 }"
        :disabled="chosen.size === 0"
        @click="openChosen"
      >
        Open{{ chosen.size > 1 ? ` ${counted(chosen.size, noun)}` : '' }}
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

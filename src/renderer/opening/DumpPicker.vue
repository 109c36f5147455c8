<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue'
import type { Cluster } from '../../contract/cluster.ts'
import type { Dump } from '../../contract/dumps.ts'
import RunOnMenu from '../cluster/RunOnMenu.vue'
import CheckList from '../ui/CheckList.vue'
import { counted, formatBytes } from '../ui/format.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import { dumpName } from './dump-sources.ts'
import { useOpening } from './opening.ts'

/** With more than this, none is ticked at first, since reading them all could take hours. */
const MAX_TICKED = 12

const { dumps } = defineProps<{ dumps: Dump[] }>()
const opening = useOpening()
const items = dumps.map((dump) => ({ name: dumpName(dump), dump }))
const chosen = shallowRef(new Set(items.length <= MAX_TICKED ? items : []))
const metadataOnly = ref(false)
const allTables = ref(true)
const cluster = shallowRef<Cluster>()

const picked = computed(() => items.filter((item) => chosen.value.has(item)).map(({ dump }) => dump))
const siteCount = computed(() => picked.value.filter(({ kind }) => kind === 'stackexchange').length)
const has = (kind: Dump['kind']): boolean => dumps.some((dump) => dump.kind === kind)
const noun = has('mediawiki') ? 'dump' : 'site'

function contentsOf(dump: Dump): string {
  if (dump.kind === 'stackexchange') return counted(Object.keys(dump.tables).length, 'table')
  return `${counted(1 + (dump.source.parts?.length ?? 0), 'file')} · ${formatBytes(dump.bytes)}`
}

const open = (some: Dump[]): void =>
  opening.pickDumps(some, {
    metadataOnly: metadataOnly.value,
    allTables: allTables.value,
    cluster: cluster.value,
  })
</script>

<template>
  <ModalDialog
    :title="items.length > 1 ? `Found ${counted(items.length, noun)}` : items[0].name"
    :description="
      items.length > 1
        ? `Each one you choose gets a report.${has('stackexchange') ? ' Several sites are also compared.' : ''}`
        : `A MediaWiki dump, read as one table: ${contentsOf(dumps[0])}.`
    "
    @close="open([])"
  >
    <CheckList
      v-if="items.length > 1"
      v-slot="{ item }"
      v-model="chosen"
      :items
      :noun="`${noun}s`"
      @activate="open([$event.dump])"
      @keydown.enter="picked.length && open(picked)"
    >
      {{ contentsOf(item.dump) }}
    </CheckList>
    <label v-if="has('stackexchange')" class="choice">
      <input v-model="allTables" type="checkbox" /> Read the other tables after Posts
      <span class="small muted">A report needs only Posts. Users adds accounts and their rankings.</span>
    </label>
    <label v-if="has('mediawiki')" class="choice">
      <input v-model="metadataOnly" type="checkbox" /> Metadata only
      <span class="small muted">
        Keeps each text’s length and not the text: faster, far smaller, and the same report. Schema can change
        this later.
      </span>
    </label>
    <template #actions>
      <RunOnMenu :cluster @choose="cluster = $event" />
      <span class="grow" />
      <button class="button" @click="open([])">Cancel</button>
      <button class="button primary" :disabled="picked.length === 0" @click="open(picked)">
        {{ siteCount > 1 && siteCount === picked.length ? 'Compare' : 'Open' }}
        {{ picked.length > 1 ? counted(picked.length, noun) : '' }}
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.choice {
  display: grid;
  grid-template-columns: auto 1fr;
  column-gap: 8px;
  align-items: center;

  > span {
    grid-column: 2;
  }
}
</style>

<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue'
import { api } from '../connection/client.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { sourceName } from '../datasets/describe.ts'
import CheckList from '../ui/CheckList.vue'
import FailureText from '../ui/FailureText.vue'
import { counted, fileName, formatBytes } from '../ui/format.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import { useToasts } from '../ui/toasts.ts'
import { useUsage } from './use-usage.ts'

const datasets = useDatasets()
const toasts = useToasts()
const discards = ref(0)
const { result: usage, failure } = useUsage(() => discards.value)

const list = () =>
  datasets.all
    .map(({ id, source, storedBytes, sourceState }) => {
      const name = sourceName(source) + (source.member ? ` in ${fileName(source.path)}` : '')
      return { id, name, storedBytes, lastCopy: sourceState !== 'current' }
    })
    .toSorted((a, b) => b.storedBytes - a.storedBytes)

// Taken once, so that a job that ends meanwhile does not undo the user's ticks.
const items = shallowRef(list())
const chosen = shallowRef(new Set<(typeof items.value)[number]>())
const freed = computed(() => [...chosen.value].reduce((sum, { storedBytes }) => sum + storedBytes, 0))
const lastCopies = computed(() => [...chosen.value].filter(({ lastCopy }) => lastCopy).length)

async function discardKept(): Promise<void> {
  await toasts.attempt('Nothing was discarded', () => api.discardKeptWork())
  discards.value++
}

async function remove(): Promise<void> {
  const ids = [...chosen.value].map(({ id }) => id)
  chosen.value = new Set()
  await datasets.remove(ids)
  items.value = list()
}
</script>

<template>
  <ModalDialog
    title="Workspace"
    description="Sluice keeps a compact copy of each table it reads. Removing one never touches its source."
  >
    <FailureText v-if="failure" :failure />
    <dl v-else class="form">
      <dt>In use</dt>
      <dd>{{ usage ? formatBytes(usage.bytes) : '…' }}</dd>
      <template v-if="usage?.keptBytes">
        <dt>Kept for resuming</dt>
        <dd class="row">
          {{ formatBytes(usage.keptBytes) }}
          <button class="button compact" @click="discardKept">Discard</button>
        </dd>
      </template>
      <dt>Free on this disk</dt>
      <dd>{{ usage ? formatBytes(usage.freeBytes) : '…' }}</dd>
      <dt>Folder</dt>
      <dd class="path selectable">{{ usage?.path ?? '…' }}</dd>
    </dl>
    <CheckList v-if="items.length" v-slot="{ item }" v-model="chosen" :items noun="datasets">
      {{ formatBytes(item.storedBytes) }}
    </CheckList>
    <template #actions>
      <span v-if="lastCopies" class="grow warning">
        {{ counted(lastCopies, 'dataset') }} cannot be read again: the source has changed or gone.
      </span>
      <button class="button primary" :disabled="chosen.size === 0" @click="remove">
        {{
          chosen.size ? `Remove ${counted(chosen.size, 'dataset')} and free ${formatBytes(freed)}` : 'Remove'
        }}
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.form > .path {
  font-variant-numeric: normal;
}
</style>

<script setup lang="ts">
import { File, Files, FolderOpen, Table2 } from '@lucide/vue'
import { computed, ref } from 'vue'
import { useDatasets } from '../datasets/datasets.ts'
import CheckList from '../ui/CheckList.vue'
import { counted } from '../ui/format.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import SegmentedControl from '../ui/SegmentedControl.vue'
import StateMessage from '../ui/StateMessage.vue'
import { useBatch } from './batch.ts'
import CheckOption from './CheckOption.vue'
import { useOutputSettings } from './conversion.ts'
import './convert.css'
import MoreSettings from './MoreSettings.vue'
import OutputOptions from './OutputOptions.vue'

const SHAPES = { usual: 'As read', nested: 'Nested', flat: 'Flat' }
const SHAPE_HINTS = {
  usual: 'XML’s inner elements become columns. Other nested values stay nested.',
  nested: 'XML files keep each record’s shape too.',
  flat: 'Each field of a nested record gets a column of its own.',
}

const batch = useBatch()
const datasets = useDatasets()
const { tuning, settings } = useOutputSettings()
const shape = ref<keyof typeof SHAPES>('usual')
const replace = ref(false)
const count = computed(() => batch.chosen.size)

const start = (): Promise<void> =>
  batch.start({
    nested: shape.value === 'usual' ? undefined : shape.value === 'nested',
    settings: { ...settings.value, flat: shape.value === 'flat' },
    replace: replace.value,
  })
</script>

<template>
  <ModalDialog
    title="Convert many"
    description="Each input gets an output of its own. A summary says what the format changed in each."
    :width="880"
    @close="batch.isGathering = false"
  >
    <div class="choices convert-choices">
      <section class="stack">
        <div class="row">
          <h3 class="grow">Inputs</h3>
          <button class="button compact" @click="batch.browse('files')"><File /> Add files…</button>
          <button class="button compact" @click="batch.browse('folder')"><FolderOpen /> Add a folder…</button>
          <button class="button compact" :disabled="datasets.all.length === 0" @click="batch.listDatasets">
            <Table2 /> Datasets
          </button>
        </div>
        <CheckList
          v-if="batch.entries.length"
          v-slot="{ item }"
          v-model="batch.chosen"
          :items="batch.entries"
          noun="inputs"
          >{{ item.detail }}</CheckList
        >
        <StateMessage v-else-if="batch.looking" class="empty" title="Listing files" />
        <StateMessage
          v-else
          class="empty"
          :icon="Files"
          title="Drop files, archives or folders"
          detail="They are converted without becoming datasets."
        />
      </section>
      <OutputOptions>
        <section class="stack">
          <h3>Inner parts</h3>
          <SegmentedControl v-model="shape" label="Inner parts" :options="SHAPES" />
          <p class="small muted">{{ SHAPE_HINTS[shape] }}</p>
        </section>
        <CheckOption
          v-model="replace"
          label="Replace outputs that exist"
          hint="Otherwise they stay, and their inputs are listed as failed."
        />
        <MoreSettings :tuning @change="Object.assign(tuning, $event)" />
      </OutputOptions>
    </div>
    <template #actions>
      <span class="grow muted figures" role="status">{{
        batch.looking ? 'Listing files…' : count ? counted(count, 'output') : ''
      }}</span>
      <button class="button" @click="batch.isGathering = false">Cancel</button>
      <button class="button primary" :disabled="count === 0 || batch.looking > 0" @click="start">
        Convert into a folder…
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.choices {
  flex-basis: 450px;
}

.empty {
  border: 1.5px dashed var(--line-strong);
  border-radius: 10px;
}
</style>

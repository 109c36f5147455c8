<script setup lang="ts">
import {
  COLLECT_SOURCES,
  type CollectSettings,
  type CollectSource,
  newCollectSource,
} from '../../../contract/feeds/collect.ts'
import { desktop } from '../../connection/client.ts'
import SegmentedControl from '../../ui/SegmentedControl.vue'
import FolderField from '../FolderField.vue'
import SinkField from '../SinkField.vue'
import ChannelPanel from './ChannelPanel.vue'
import LinesField from './LinesField.vue'
import ListenerFields from './ListenerFields.vue'
import NumberField from './NumberField.vue'
import StepsField from './StepsField.vue'

const WHEN_CHANGED = { 'set-aside': 'Set it aside', 'take-again': 'Take all of it again' }

defineProps<{ feedId: string }>()
const settings = defineModel<CollectSettings>({ required: true })
/** What was typed for one source is still there after a look at another. */
const drafts: Partial<Record<CollectSource['from'], CollectSource>> = {}

function choose(from: CollectSource['from']): void {
  drafts[settings.value.source.from] = settings.value.source
  settings.value.source = drafts[from] ?? newCollectSource(from)
}

async function chooseLog(log: { path: string }): Promise<void> {
  const [chosen] = await desktop.call('choosePaths', 'files')
  if (chosen) log.path = chosen
}
</script>

<template>
  <section>
    <h3>Source</h3>
    <div class="form">
      <span class="muted">Collect from</span>
      <SegmentedControl
        :model-value="settings.source.from"
        label="Collect from"
        :options="COLLECT_SOURCES"
        @update:model-value="choose"
      />
      <template v-if="settings.source.from === 'folder'">
        <FolderField v-model="settings.source.path" label="Spool folder" />
        <label
          ><span>Files</span><input v-model="settings.source.pattern" class="field" spellcheck="false"
        /></label>
        <p class="hint">
          Such as *.csv, or **/*.csv with subfolders. Each is taken once, and left untouched.
        </p>
        <NumberField
          v-model="settings.source.settleSeconds"
          label="Take after"
          unit="seconds without a change"
        />
        <span class="muted">If it changes later</span>
        <SegmentedControl
          v-model="settings.source.whenChanged"
          label="If it changes later"
          :options="WHEN_CHANGED"
        />
      </template>
      <template v-else-if="settings.source.from === 'log'">
        <span class="muted">Log file</span>
        <div class="row">
          <input
            v-model="settings.source.path"
            class="field grow"
            aria-label="Path of the log"
            spellcheck="false"
          />
          <button type="button" class="button" @click="chooseLog(settings.source)">Choose…</button>
        </div>
        <p class="hint">
          It is read from its start and followed through rotations, also those while Sluice was closed.
        </p>
      </template>
      <ListenerFields v-else v-model="settings.source" />
      <LinesField v-if="'lines' in settings.source" v-model="settings.source.lines" />
    </div>
  </section>
  <section>
    <h3>Channel</h3>
    <div class="form">
      <NumberField v-model="settings.capacityMegabytes" label="Capacity" unit="MB on disk" />
      <p class="hint">When it is full, files and senders wait. Only UDP is dropped, and counted.</p>
      <NumberField v-model="settings.rollSeconds" label="New part after" unit="seconds" />
      <NumberField v-model="settings.rollMegabytes" label="Or after" unit="MB of input" />
      <ChannelPanel :feed-id />
    </div>
  </section>
  <section>
    <h3>Steps</h3>
    <div class="form"><StepsField v-model="settings.steps" /></div>
  </section>
  <section>
    <h3>Sink</h3>
    <div class="form">
      <SinkField v-model="settings.sink" :kinds="['dataset', 'folder', 's3', 'table']" />
    </div>
  </section>
</template>

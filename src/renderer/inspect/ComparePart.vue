<script setup lang="ts">
import { ArrowLeftRight, FolderOpen, GitCompareArrows } from '@lucide/vue'
import { computed, onBeforeUnmount } from 'vue'
import type { SchemaSource } from '../../contract/inspect.ts'
import { api, desktop } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { datasetTitle } from '../datasets/sites.ts'
import { fileName } from '../ui/format.ts'
import IconButton from '../ui/IconButton.vue'
import StateMessage from '../ui/StateMessage.vue'
import ToggleSwitch from '../ui/ToggleSwitch.vue'
import { useView } from '../view/use-view.ts'
import { useChoice } from './choices.ts'
import ComparisonPage from './ComparisonPage.vue'

const LANE = 'schema-comparison'

const { dataset } = useView()
const datasets = useDatasets()
const [chosen, otherIsNewer, requireFilled] = [
  useChoice('other'),
  useChoice('otherIsNewer'),
  useChoice('requireFilled'),
]
const candidates = computed(() => datasets.all.filter(({ id }) => id !== dataset.value.id))
/** A dataset that has been removed is no longer chosen. */
const other = computed({
  get: () =>
    chosen.value && 'datasetId' in chosen.value && !datasets.byId.has(chosen.value.datasetId)
      ? null
      : chosen.value,
  set: (source) => (chosen.value = source),
})

function versionOf(source: SchemaSource): unknown {
  const { revision, columns } = ('datasetId' in source && datasets.byId.get(source.datasetId)) || {}
  return [revision, columns?.map(({ name }) => name)]
}

const { result, failure, loading, retry } = useQuery(
  () => {
    const sides: SchemaSource[] = other.value ? [other.value, { datasetId: dataset.value.id }] : []
    return {
      sides: otherIsNewer.value ? sides.toReversed() : sides,
      versions: sides.map(versionOf),
      required: requireFilled.value,
    }
  },
  ({ sides: [older, newer], required }) => older && api.compareSchemas(older, newer, required, LANE),
)
onBeforeUnmount(
  () => loading.value && ['older', 'newer'].forEach((side) => api.cancelLane(`${LANE}-${side}`)),
)

async function chooseFile(): Promise<void> {
  const [path] = await desktop.call('choosePaths', 'files')
  if (!path) return
  other.value = { path }
  // The same file may have been edited meanwhile.
  retry()
}
</script>

<template>
  <div class="toolbar row">
    <span class="muted">{{ otherIsNewer ? 'Newer' : 'Older' }}</span>
    <select v-model="other" class="field" aria-label="Compare with">
      <option :value="null" disabled>Choose a dataset</option>
      <option v-if="other && 'path' in other" :value="other">{{ fileName(other.path) }}</option>
      <option v-for="candidate in candidates" :key="candidate.id" :value="{ datasetId: candidate.id }">
        {{ datasetTitle(candidate) }}
      </option>
    </select>
    <IconButton :icon="FolderOpen" label="Choose an .avsc file" @click="chooseFile" />
    <IconButton :icon="ArrowLeftRight" label="Swap older and newer" @click="otherIsNewer = !otherIsNewer" />
    <p class="cut grow">
      <span class="side-name muted">{{ otherIsNewer ? 'Older' : 'Newer' }}</span> {{ datasetTitle(dataset) }}
    </p>
    <ToggleSwitch
      v-model="requireFilled"
      title="A table has no required columns of its own. With this, one that has no missing value counts as required."
    >
      Filled columns are required
    </ToggleSwitch>
  </div>
  <StateMessage
    v-if="!other"
    :icon="GitCompareArrows"
    title="Compare this schema with another"
    detail="Choose a dataset above, or an Avro schema file, to see what changed and whether readers will cope."
  >
    <button class="button" @click="chooseFile">Choose a file…</button>
  </StateMessage>
  <StateMessage v-else-if="failure" title="The schemas cannot be compared" :failure>
    <button class="button" @click="retry">Try again</button>
  </StateMessage>
  <StateMessage v-else-if="loading || !result" title="Comparing the schemas" />
  <ComparisonPage v-else :comparison="result" />
</template>

<style scoped>
select {
  width: 220px;
}

.side-name {
  margin-right: 4px;
}
</style>

<script setup lang="ts">
import { computed, ref } from 'vue'
import { type AnatomySummary, type BytePart, groupsCalled } from '../../contract/inspect.ts'
import type { Source } from '../../contract/recipe.ts'
import { capitalised } from '../../contract/text.ts'
import TreeMap from '../charts/TreeMap.vue'
import { FORMAT_NAMES } from '../datasets/describe.ts'
import type { Figure } from '../reports/figure.ts'
import FigureList from '../reports/FigureList.vue'
import ReportCard from '../reports/ReportCard.vue'
import { counted, formatBytes, formatCount } from '../ui/format.ts'
import ColumnTable from './ColumnTable.vue'
import GroupTable from './GroupTable.vue'
import InspectPage from './InspectPage.vue'
import MetadataList from './MetadataList.vue'
import SchemaTree from './SchemaTree.vue'
import { bytesAndShare, columnName, countText } from './wording.ts'

const { anatomy } = defineProps<{ file: Source; anatomy: AnatomySummary }>()
/** The column whose chunks the list of groups shows. */
const column = ref(0)
const hasColumns = computed(() => anatomy.columns.length > 0)

const figures = computed((): Figure[] => {
  const { format, version, codecs, packing, bytes, rows, groupCount, groupNoun } = anatomy
  const each =
    groupCount > 1 && rows !== null
      ? `about ${counted(Math.round(rows / groupCount), 'row')} each`
      : undefined
  return [
    { name: 'Format', value: FORMAT_NAMES[format], detail: version ? `version ${version}` : undefined },
    {
      name: 'Codec',
      value: codecs.join(', ') || 'none',
      detail: packing.length > 0 ? `inside ${packing.join(' and ')}` : undefined,
    },
    {
      name: packing.length > 0 ? 'Size, unpacked' : 'Size',
      value: formatBytes(bytes),
      detail: bytes < 1000 ? undefined : counted(bytes, 'byte'),
    },
    { name: 'Rows', value: countText(rows), detail: rows === null ? 'not stated' : undefined },
    { name: capitalised(groupsCalled(groupNoun)), value: formatCount(groupCount), detail: each },
  ]
})

const overhead = computed(() =>
  anatomy.parts
    .flatMap(({ name, bytes, isOverhead }) => (isOverhead ? `${name} ${formatBytes(Math.abs(bytes))}` : []))
    .join(' · '),
)
const pick = (part: BytePart): number => (column.value = part.column ?? column.value)
</script>

<template>
  <InspectPage label="Anatomy">
    <div class="card stack">
      <FigureList :figures />
      <p class="small muted selectable">
        {{ anatomy.writer ? `Written by ${anatomy.writer}` : 'The file does not name its writer.' }}
      </p>
    </div>
    <ReportCard
      title="Where the bytes go"
      :columns="7"
      :tall="hasColumns"
      :note="
        hasColumns ? undefined : 'This format stores whole rows, so it has no sizes or statistics by column.'
      "
    >
      <TreeMap
        label="Where the bytes go"
        :parts="anatomy.parts"
        :size-of="({ bytes }) => bytes"
        :caption="({ bytes }) => formatBytes(bytes)"
        :describe="({ bytes }) => bytesAndShare(bytes, anatomy.bytes)"
        :is-plain="({ isOverhead }) => Boolean(isOverhead)"
        :is-chosen="(part) => part.column === column"
        @pick="pick"
      >
        {{ overhead }}
      </TreeMap>
    </ReportCard>
    <ReportCard title="Schema as stored" :columns="5"><SchemaTree :schema="anatomy.schema" /></ReportCard>
    <ColumnTable v-if="hasColumns" v-model="column" :anatomy />
    <GroupTable v-if="anatomy.groupCount" :file :anatomy :column="hasColumns ? column : null">
      <select v-if="hasColumns" v-model="column" class="field" aria-label="Column">
        <option v-for="(summary, place) in anatomy.columns" :key="place" :value="place">
          {{ columnName(summary) }}
        </option>
      </select>
    </GroupTable>
    <MetadataList v-if="anatomy.metadata.length" :metadata="anatomy.metadata" />
  </InspectPage>
</template>

<style scoped>
select {
  max-width: 240px;
}
</style>

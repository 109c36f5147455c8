<script setup lang="ts">
import { computed, watch } from 'vue'
import { type DeliverSettings, IF_EXISTS } from '../../../contract/feeds/deliver.ts'
import { fromFailure } from '../../../contract/errors.ts'
import type { Sink } from '../../../contract/feeds/sink.ts'
import { plainCopy } from '../../../contract/plain-copy.ts'
import { describeStep, tableName } from '../../../contract/step-words.ts'
import type { TableRef } from '../../../contract/steps.ts'
import { api } from '../../connection/client.ts'
import { useQuery } from '../../connection/use-query.ts'
import { useDatasets } from '../../datasets/datasets.ts'
import { useSqlTables } from '../../sql/tables.ts'
import ColumnsField from '../../steps/fields/ColumnsField.vue'
import { provideColumns } from '../../steps/fields/context.ts'
import { datasetOf, isChosen, stepsFrom } from '../../steps/tables.ts'
import SegmentedControl from '../../ui/SegmentedControl.vue'
import SinkField from '../SinkField.vue'
import { sourceFor, suggestedName } from './start.ts'

const EFFECTS = {
  refuse: 'A run fails if the table is there, and leaves it alone.',
  replace: 'The old table stays until the new one is whole. Its indexes and grants go with it.',
  append: 'Each run adds all the rows, with columns matched by name.',
}

const settings = defineModel<DeliverSettings>({ required: true })
const datasets = useDatasets()
const tables = useSqlTables()

const choices = computed(() =>
  tables.all.map(({ title, dataset, analysis }) => ({ title, from: sourceFor(dataset, analysis?.steps) })),
)
const dataset = computed(() => datasetOf(settings.value.from, datasets.all))
/** The feed has a copy of the steps, so it matches no choice once those have changed. */
const place = computed(() => {
  const { from } = settings.value
  const stepsOf = ({ steps = [] }: TableRef): string =>
    JSON.stringify(steps, (_key, value) =>
      value?.constructor === Object ? Object.entries(value).sort() : value,
    )
  return choices.value.findIndex(
    (choice) =>
      datasetOf(choice.from, datasets.all) === dataset.value && stepsOf(choice.from) === stepsOf(from),
  )
})
const steps = computed(() => (settings.value.from.steps ?? []).filter(({ disabled }) => !disabled))

function choose({ target }: Event): void {
  const { from: before, table } = settings.value
  const { from } = choices.value[Number((target as HTMLSelectElement).value)]
  const name = table.name && table.name !== suggestedName(before) ? table.name : suggestedName(from)
  Object.assign(settings.value, { from, table: { ...table, name }, sortKey: undefined })
}

const sink = computed({
  get: (): Sink & { to: 'table' } => ({
    to: 'table',
    server: settings.value.server,
    table: settings.value.table,
  }),
  set: ({ server, table }) => Object.assign(settings.value, { server, table }),
})
const hasSortKey = computed(() => settings.value.server.url.startsWith('clickhouse:'))
watch(hasSortKey, (has) => has || delete settings.value.sortKey)

const { result: columns } = useQuery(
  () => hasSortKey.value && [dataset.value?.revision, settings.value.from.steps],
  async (isWanted) => {
    if (!isWanted || !dataset.value) return []
    const own = plainCopy(stepsFrom(dataset.value, settings.value.from))
    const { columns, failure } = await api.shape(dataset.value.id, own)
    if (failure) throw fromFailure(failure)
    return columns.at(-1) ?? dataset.value.columns
  },
)
provideColumns(() => columns.value ?? [])
</script>

<template>
  <section>
    <h3>Source</h3>
    <div class="form">
      <label>
        <span>Rows of</span>
        <select class="field" aria-label="Rows of" :value="place" @change="choose">
          <option v-if="place < 0" :value="-1" disabled>
            {{ isChosen(settings.from) ? tableName(settings.from) : 'Choose a dataset…' }}
          </option>
          <option v-for="({ title }, index) in choices" :key="index" :value="index">{{ title }}</option>
        </select>
      </label>
      <p class="hint">
        {{
          choices.length || isChosen(settings.from)
            ? 'Each run reads the source as it is then, and a category with its new files.'
            : 'Open a file or a category first. Every dataset is listed here, with its analyses.'
        }}
      </p>
      <template v-if="steps.length">
        <span class="top muted">Steps</span>
        <ol aria-label="Steps">
          <li v-for="(step, index) in steps" :key="index" class="cut">{{ describeStep(step) }}</li>
        </ol>
      </template>
    </div>
  </section>
  <section>
    <h3>Destination</h3>
    <div class="form">
      <SinkField v-model="sink" :kinds="['table']" />
      <span class="muted">If it exists</span>
      <SegmentedControl v-model="settings.ifExists" label="If it exists" :options="IF_EXISTS" />
      <p class="hint">{{ EFFECTS[settings.ifExists] }}</p>
    </div>
  </section>
  <section>
    <h3>New table</h3>
    <div class="form">
      <template v-if="hasSortKey">
        <ColumnsField v-model="settings.sortKey" label="Sort key" none="None" />
        <p class="hint">
          The MergeTree’s order: first the columns that queries filter by most. None may lack a value.
        </p>
      </template>
      <span class="muted">Types</span>
      <SegmentedControl
        :model-value="settings.narrow ? 'narrow' : 'declared'"
        label="Types"
        :options="{ declared: 'As in the dataset', narrow: 'Smallest that fit' }"
        @update:model-value="settings.narrow = $event === 'narrow' || undefined"
      />
      <p class="hint">
        {{
          settings.narrow
            ? 'With NOT NULL where no value is missing, so later rows may not fit.'
            : 'They leave room for later rows.'
        }}
        Preview shows the CREATE TABLE.
      </p>
    </div>
  </section>
</template>

<style scoped>
.top {
  align-self: start;
}

.form > :deep(.link) {
  grid-column: 2;
  justify-self: start;
}
</style>

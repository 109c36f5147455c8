<script setup lang="ts">
import { ArrowDown, ArrowUp, ChevronRight } from '@lucide/vue'
import { computed } from 'vue'
import { childrenOf, type Field } from '../../contract/data-type.ts'
import { formatCount } from '../ui/format.ts'
import ColumnChips from './ColumnChips.vue'
import { type Tuning, useConversion } from './conversion.ts'

const ROW_GROUPS = [13, 15, 16, 17, 18, 19, 20].map((power) => 2 ** power)
const PAGES = { '8 KiB': 2 ** 13, '64 KiB': 2 ** 16, '256 KiB': 2 ** 18, '1 MiB': 2 ** 20, '8 MiB': 2 ** 23 }

/** Without `fields`, only what needs no columns is offered. */
const { fields, tuning } = defineProps<{ fields?: Field[]; tuning: Tuning }>()
const emit = defineEmits<{ change: [change: Tuning] }>()
const conversion = useConversion()

const isParquet = computed(() => conversion.format === 'parquet')
const sort = computed(() => tuning.sort ?? [])
const partitionBy = computed(() => tuning.partitionBy ?? [])
const scalars = computed(() => (fields ?? []).filter(({ type }) => childrenOf(type).length === 0))
const isDescending = (name: string): boolean =>
  sort.value.some((key) => key.column === name && key.descending)

const setting = <Key extends keyof Tuning>(key: Key) =>
  computed({ get: () => tuning[key], set: (value) => emit('change', { [key]: value }) })
const [rowGroupRows, pageBytes] = [setting('rowGroupRows'), setting('pageBytes')]

function turn(name: string): void {
  const turned = sort.value.map((key) =>
    key.column === name ? { ...key, descending: !key.descending } : key,
  )
  emit('change', { sort: turned })
}

/** So that folding them away hides nothing. */
const summary = computed(() => {
  const ofParquet = [
    partitionBy.value.length > 0 && 'partitioned',
    tuning.rowGroupRows && 'row groups',
    tuning.pageBytes && 'pages',
    tuning.dictionary === false && 'no dictionaries',
  ]
  return [sort.value.length > 0 && 'sorted', ...(isParquet.value ? ofParquet : [])].filter(Boolean).join(', ')
})
</script>

<template>
  <details v-if="fields || isParquet">
    <summary class="row">
      <ChevronRight class="muted" />
      <h3>More settings</h3>
      <span class="cut grow small muted">{{ summary }}</span>
    </summary>
    <div class="form">
      <ColumnChips
        v-if="fields"
        v-slot="{ column: name }"
        label="Sort by"
        none="The source’s order"
        :names="scalars.map((field) => field.name)"
        :chosen="sort.map(({ column }) => column)"
        @add="emit('change', { sort: [...sort, { column: $event, descending: false }] })"
        @remove="emit('change', { sort: sort.filter(({ column }) => column !== $event) })"
      >
        <button
          class="row accent"
          aria-label="Descending"
          :aria-pressed="isDescending(name)"
          :title="isDescending(name) ? 'Descending' : 'Ascending'"
          @click="turn(name)"
        >
          <component :is="isDescending(name) ? ArrowDown : ArrowUp" />
        </button>
      </ColumnChips>
      <template v-if="isParquet">
        <ColumnChips
          v-if="fields"
          label="Partition by"
          none="Nothing: one file"
          :names="scalars.filter(({ type }) => type.kind !== 'binary').map((field) => field.name)"
          :chosen="partitionBy"
          @add="emit('change', { partitionBy: [...partitionBy, $event] })"
          @remove="emit('change', { partitionBy: partitionBy.filter((name) => name !== $event) })"
        />
        <label>
          <span>Row groups</span>
          <select v-model="rowGroupRows" class="field" aria-label="Row groups">
            <option :value="undefined">Automatic</option>
            <option v-for="rows in ROW_GROUPS" :key="rows" :value="rows">{{ formatCount(rows) }} rows</option>
          </select>
        </label>
        <label>
          <span>Pages</span>
          <select v-model="pageBytes" class="field" aria-label="Pages">
            <option :value="undefined">Automatic</option>
            <option v-for="(bytes, name) in PAGES" :key="name" :value="bytes">{{ name }}</option>
          </select>
        </label>
        <label title="Stores each different value of a column once">
          <span>Dictionaries</span>
          <input
            type="checkbox"
            :checked="tuning.dictionary !== false"
            @change="emit('change', { dictionary: tuning.dictionary === false })"
          />
        </label>
      </template>
    </div>
  </details>
</template>

<style scoped>
summary {
  gap: 4px;
  align-items: baseline;
  border-radius: 4px;

  > svg {
    align-self: center;
  }

  > h3 {
    margin-right: 4px;
  }
}

[open] summary > svg {
  rotate: 90deg;
}

.form {
  row-gap: 6px;
  margin-top: 8px;
}

input {
  justify-self: start;
  margin-block: 4px;
}
</style>

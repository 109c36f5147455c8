<script setup lang="ts">
import { computed, ref, useId } from 'vue'
import { type Server, tableLabel, type TableName } from '../../../contract/feeds/server.ts'
import { api } from '../../connection/client.ts'
import { useQuery } from '../../connection/use-query.ts'
import FailureText from '../../ui/FailureText.vue'
import { contains, formatCount } from '../../ui/format.ts'
import SearchField from '../../ui/SearchField.vue'
import VirtualList from '../../ui/VirtualList.vue'
import { useSecrets } from '../secrets.ts'

const ROW_HEIGHT = 28
const ROWS_SHOWN = 6

/** There is no server until its address is whole. */
const { server = undefined } = defineProps<{ server?: Server }>()
const table = defineModel<TableName>({ required: true })
const secrets = useSecrets()
const group = useId()
const search = ref('')
const {
  result: tables,
  failure,
  loading,
  retry,
} = useQuery(
  () => ({ server: server && { ...server }, changes: secrets.changes }),
  ({ server }) => server && api.importTables(server),
)
const shown = computed(() => (tables.value ?? []).filter((each) => contains(tableLabel(each), search.value)))
</script>

<template>
  <span class="muted top">Table</span>
  <div class="stack" role="radiogroup" aria-label="Table">
    <p v-if="table.name">{{ tableLabel(table) }}</p>
    <p v-if="!server" class="muted">The tables are listed once the database is named.</p>
    <p v-else-if="loading" class="muted">Listing the tables…</p>
    <div v-else-if="failure" class="row small">
      <FailureText class="grow" :failure />
      <button type="button" class="button" @click="retry">Try again</button>
    </div>
    <p v-else-if="!tables?.length" class="muted">There is no table that this user may read.</p>
    <template v-else>
      <SearchField v-if="tables.length > ROWS_SHOWN" v-model="search" label="Search tables" />
      <VirtualList
        v-slot="{ item }"
        class="list"
        :items="shown"
        :item-height="ROW_HEIGHT"
        :style="{ height: `${Math.min(tables.length, ROWS_SHOWN) * ROW_HEIGHT + 2}px` }"
      >
        <label class="row">
          <input
            type="radio"
            :name="group"
            :aria-label="tableLabel(item)"
            :checked="item.name === table.name && item.schema === table.schema"
            @change="table = { schema: item.schema, name: item.name }"
          />
          <span class="cut grow">{{ tableLabel(item) }}</span>
          <span class="small muted figures">{{
            item.isView ? 'view' : item.rows && `about ${formatCount(item.rows)} rows`
          }}</span>
        </label>
      </VirtualList>
    </template>
  </div>
</template>

<style scoped>
.top {
  align-self: start;
}

.list {
  border: 1px solid var(--line);
  border-radius: var(--radius);
}

label {
  height: 100%;
  padding-inline: 10px;
}
</style>

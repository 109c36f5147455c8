<script setup lang="ts">
import { ArrowDown, ArrowUp } from '@lucide/vue'
import { computed, ref } from 'vue'
import { COLUMNS, type Order, type SiteSummary, sortSites } from './summary.ts'

const { sites } = defineProps<{
  sites: SiteSummary[]
  /** Of the sites whose curve is drawn, by key. */
  colors: Map<string, string>
}>()
const emit = defineEmits<{ toggle: [key: string] }>()

const order = ref<Order>({ column: 'Questions', descending: true })
const sorted = computed(() => sortSites(sites, order.value))

function sortBy(column: string): void {
  order.value = {
    column,
    descending: column === order.value.column ? !order.value.descending : column in COLUMNS,
  }
}
</script>

<template>
  <div class="card">
    <table class="table" aria-label="Sites">
      <thead>
        <tr>
          <th
            v-for="column in ['Site', ...Object.keys(COLUMNS)]"
            :key="column"
            :class="{ figures: column in COLUMNS }"
            :aria-sort="column === order.column ? (order.descending ? 'descending' : 'ascending') : undefined"
          >
            <button @click="sortBy(column)">
              <component :is="order.descending ? ArrowDown : ArrowUp" v-if="column === order.column" />
              {{ column }}
            </button>
          </th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="site in sorted" :key="site.key">
          <td>
            <div class="row">
              <input
                type="checkbox"
                :style="{ accentColor: colors.get(site.key) }"
                :aria-label="`Draw the curve of ${site.name}`"
                :checked="colors.has(site.key)"
                @change="emit('toggle', site.key)"
              />
              <slot :site />
            </div>
          </td>
          <td v-for="(cell, column) in COLUMNS" :key="column" class="figures">{{ cell(site)[1] }}</td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
.card {
  padding-block: 6px;
  overflow-x: auto;
}

th[aria-sort],
th:hover {
  color: var(--text);
}

th svg {
  width: 12px;
  height: 12px;
  vertical-align: -2px;
}

.table td {
  vertical-align: middle;
}

tr:last-child td {
  border-bottom: 0;
}
</style>

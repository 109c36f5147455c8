<script setup lang="ts">
import { RefreshCw } from '@lucide/vue'
import { computed, onMounted } from 'vue'
import { type Server, serverSecret } from '../../contract/feeds/server.ts'
import SecretField from '../feeds/SecretField.vue'
import FailureText from '../ui/FailureText.vue'
import { contains, formatCount } from '../ui/format.ts'
import { useSqlServer } from './server.ts'
import ServerTableItem from './ServerTableItem.vue'

const MAX_TABLES_LISTED = 500

const { of, search } = defineProps<{ of: Server; search: string }>()
const emit = defineEmits<{ insert: [text: string] }>()
const server = useSqlServer()
const need = computed(() => serverSecret(of))
const found = computed(() =>
  server.tables.length > MAX_TABLES_LISTED
    ? server.tables.filter(({ label }) => contains(label, search))
    : server.tables,
)
// A feed may have loaded a table meanwhile.
onMounted(() => server.loading || server.refresh())
</script>

<template>
  <div v-if="server.failure" class="note stack grow" role="alert">
    <FailureText :failure="server.failure" />
    <SecretField v-if="need" :need />
  </div>
  <p v-else-if="server.tables.length === 0" class="note faint grow">
    {{ server.loading ? 'Asking the server…' : 'It has no tables that this user may read.' }}
  </p>
  <ul v-else class="grow" aria-label="Tables">
    <ServerTableItem
      v-for="table in found.slice(0, MAX_TABLES_LISTED)"
      :key="table.key"
      :table
      :search
      :starts-open="server.tables.length === 1"
      @insert="emit('insert', $event)"
    />
    <li v-if="found.length > MAX_TABLES_LISTED" class="note small faint">
      {{ formatCount(found.length - MAX_TABLES_LISTED) }} more, which the search finds.
    </li>
  </ul>
  <footer class="row">
    <button class="button quiet compact" :disabled="server.loading" @click="server.refresh">
      <RefreshCw /> Look again
    </button>
  </footer>
</template>

<style scoped>
.note {
  padding: 4px 14px;
  overflow: auto;
  overflow-wrap: anywhere;
  align-content: start;
}

ul {
  padding: 0 6px 8px;
  overflow: auto;
}

footer {
  flex: none;
  height: 32px;
  padding: 0 6px;
  border-top: 1px solid var(--line);
}
</style>

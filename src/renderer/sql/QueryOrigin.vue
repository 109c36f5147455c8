<script setup lang="ts">
import { computed } from 'vue'
import type { Query } from '../../contract/sql.ts'
import { sourceLocation, sourceName } from '../datasets/describe.ts'
import { useDraft } from './draft.ts'

const { query } = defineProps<{ query: Query }>()
const url = computed(() => (query.cluster ?? query.server)?.url)
const draft = useDraft()
</script>

<template>
  <pre class="code" tabindex="0" aria-label="Query">{{ query.sql }}</pre>
  <p v-if="url" class="cut muted" :title="url">As answered by {{ url }}</p>
  <dl v-if="query.tables.length" class="form">
    <template v-for="{ name, source } in query.tables" :key="name">
      <dt class="cut mono" :title="name">{{ name }}</dt>
      <dd class="cut" :title="sourceLocation(source)">{{ sourceName(source) }}</dd>
    </template>
  </dl>
  <button class="link" @click="draft.edit(query)">Edit in the SQL editor</button>
</template>

<style scoped>
pre {
  max-height: 200px;
  white-space: pre-wrap;
}

dt {
  max-width: 110px;
}
</style>

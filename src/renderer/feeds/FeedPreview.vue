<script setup lang="ts">
import { Copy, RefreshCw, Table2 } from '@lucide/vue'
import { computed } from 'vue'
import type { Feed } from '../../contract/feeds/feed.ts'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import { copyText } from '../data/copy.ts'
import PreviewGrid from '../data/PreviewGrid.vue'
import NoticeCard from '../notices/NoticeCard.vue'
import { counted } from '../ui/format.ts'
import IconButton from '../ui/IconButton.vue'
import StateMessage from '../ui/StateMessage.vue'

const { feed } = defineProps<{ feed: Feed }>()
const emit = defineEmits<{ edit: [] }>()
const { result, failure, loading, retry } = useQuery(
  () => feed.settings,
  () => api.previewFeed(feed),
)
const preview = computed(() => ({
  rows: result.value?.rows ?? [],
  columns: (result.value?.columns ?? []).map((column) => ({
    ...column,
    sourceName: column.name,
    reason: '',
    examples: [],
    missingMarkers: [],
  })),
}))
</script>

<template>
  <StateMessage v-if="loading" title="Taking a look" />
  <StateMessage v-else-if="failure" title="There is no preview" :failure>
    <button class="button" @click="emit('edit')">Change the settings</button>
    <button class="button" @click="retry">Try again</button>
  </StateMessage>
  <template v-else-if="result">
    <div v-if="result.statement" class="statement row">
      <pre class="code grow" tabindex="0" v-text="result.statement" />
      <IconButton
        :icon="Copy"
        label="Copy the statement"
        @click="copyText('the statement', () => result!.statement!)"
      />
    </div>
    <PreviewGrid v-if="preview.columns.length" :preview />
    <StateMessage v-else :icon="Table2" title="Nothing to show yet" />
    <ul v-if="result.notices.length" class="notices">
      <NoticeCard
        v-for="(notice, index) in result.notices"
        :key="index"
        :notice="{ ...notice, choices: [] }"
      />
    </ul>
    <footer class="row small muted figures">
      <span class="cut grow"
        >{{ counted(result.rows.length, 'row') }} from the start. Nothing was written.</span
      >
      <button class="button quiet compact" @click="retry"><RefreshCw /> Look again</button>
    </footer>
  </template>
</template>

<style scoped>
.statement {
  flex: none;
  align-items: flex-start;
  padding: 12px 12px 12px 16px;
  border-bottom: 1px solid var(--line);

  > pre {
    max-height: 24vh;
  }
}

.notices {
  flex: none;
  max-height: 30%;
  padding: 0 16px 14px;
  overflow: auto;
}

footer {
  flex: none;
  height: 32px;
  padding: 0 8px 0 16px;
  border-top: 1px solid var(--line);
}
</style>

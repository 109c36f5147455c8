<script setup lang="ts">
import { Copy } from '@lucide/vue'
import { ref } from 'vue'
import PageControls from '../checks/PageControls.vue'
import { copyText } from '../data/copy.ts'
import ReportCard from '../reports/ReportCard.vue'
import IconButton from '../ui/IconButton.vue'
import { indentJson, oneLine } from '../ui/values.ts'

const PAGE = 15

defineProps<{ metadata: [key: string, value: string][] }>()
const offset = ref(0)
</script>

<template>
  <ReportCard title="Key-value metadata" :columns="12">
    <template #controls>
      <PageControls v-model="offset" label="metadata" :list="{ total: metadata.length }" :size="PAGE" />
    </template>
    <details v-for="([key, value], index) in metadata.slice(offset, offset + PAGE)" :key="offset + index">
      <summary class="cut">
        {{ oneLine(key) }} <span class="mono muted">{{ oneLine(value.slice(0, 300)) }}</span>
      </summary>
      <div class="value row">
        <pre class="code grow selectable" tabindex="0">{{ indentJson(value) }}</pre>
        <IconButton :icon="Copy" :label="`Copy ${key}`" @click="copyText('the value', () => value)" />
      </div>
    </details>
  </ReportCard>
</template>

<style scoped>
span {
  margin-left: 8px;
}

.value {
  align-items: flex-start;
  margin-top: 6px;
}

pre {
  max-height: 260px;
  white-space: pre-wrap;
}
</style>

<script setup lang="ts">
import { ref } from 'vue'
import type { Listing } from '../../contract/checks.ts'
import { formatCount } from '../ui/format.ts'
import AnswerState from './AnswerState.vue'
import { useChecks } from './context.ts'
import PageControls from './PageControls.vue'

const HEADINGS: Record<Listing, { label: string; detail?: string }> = {
  'set-aside': { label: 'Rows set aside', detail: 'Why' },
  short: { label: 'Short rows' },
  replaced: { label: 'Values made missing', detail: 'Column' },
}

const { listing, size = 5 } = defineProps<{ listing: Listing; size?: number }>()
const offset = ref(0)
const { result, failure } = useChecks().useListing(() => ({ listing, offset: offset.value, limit: size }))
</script>

<template>
  <div v-if="result" class="stack">
    <table class="table dense" :aria-label="HEADINGS[listing].label">
      <thead>
        <tr>
          <th class="file">File</th>
          <th class="count figures">Line</th>
          <th v-if="HEADINGS[listing].detail" class="detail">{{ HEADINGS[listing].detail }}</th>
          <th>As written</th>
        </tr>
      </thead>
      <tbody class="selectable">
        <tr v-for="({ file, line, detail, text }, index) in result.items" :key="index">
          <td class="cut" :title="file">{{ file }}</td>
          <td class="figures">{{ formatCount(line) }}</td>
          <td v-if="HEADINGS[listing].detail">{{ detail }}</td>
          <td><pre v-text="text" /></td>
        </tr>
      </tbody>
    </table>
    <PageControls v-model="offset" :list="result" :size :label="HEADINGS[listing].label" />
  </div>
  <AnswerState v-else :failure />
</template>

<style scoped>
.file {
  width: 22%;
}

.detail {
  width: 30%;
}

pre {
  max-height: 92px;
  overflow: auto;
  font: var(--small) / 1.6 var(--mono);
  white-space: pre-wrap;
}
</style>

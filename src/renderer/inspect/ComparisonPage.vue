<script setup lang="ts">
import { CircleCheck, CircleX } from '@lucide/vue'
import { computed, ref } from 'vue'
import type { SchemaComparison } from '../../contract/inspect.ts'
import { capitalised } from '../../contract/text.ts'
import PageControls from '../checks/PageControls.vue'
import ReportCard from '../reports/ReportCard.vue'
import { counted } from '../ui/format.ts'
import InspectPage from './InspectPage.vue'

const PAGE = 25
const SHOWN_REASONS = 100

const { comparison } = defineProps<{ comparison: SchemaComparison }>()
const offset = ref(0)
const verdicts = computed(() => [
  { direction: 'backward', reasons: comparison.backward, reader: 'newer', data: 'older' },
  { direction: 'forward', reasons: comparison.forward, reader: 'older', data: 'newer' },
])
</script>

<template>
  <InspectPage label="Comparison">
    <section
      v-for="{ direction, reasons, reader, data } in verdicts"
      :key="direction"
      class="verdict card stack"
      :aria-label="capitalised(direction)"
    >
      <h2 class="row">
        <template v-if="reasons.length"><CircleX class="danger" /> Not {{ direction }} compatible</template>
        <template v-else><CircleCheck class="accent" /> {{ capitalised(direction) }} compatible</template>
      </h2>
      <p class="muted">
        A reader with the {{ reader }} schema {{ reasons.length ? 'cannot' : 'can' }} read all
        {{ data }} data.
      </p>
      <ul v-if="reasons.length" class="reasons stack selectable">
        <li v-for="reason in reasons.slice(0, SHOWN_REASONS)" :key="reason">{{ reason }}</li>
        <li v-if="reasons.length > SHOWN_REASONS" class="muted">
          And {{ counted(reasons.length - SHOWN_REASONS, 'other') }}.
        </li>
      </ul>
    </section>
    <ReportCard title="Changes" :columns="12">
      <template #controls>
        <PageControls
          v-model="offset"
          label="changes"
          :list="{ total: comparison.changes.length }"
          :size="PAGE"
        />
      </template>
      <table v-if="comparison.changes.length" class="table dense" aria-label="Changes">
        <thead>
          <tr>
            <th class="count">Change</th>
            <th>Field</th>
            <th>Older</th>
            <th>Newer</th>
          </tr>
        </thead>
        <tbody class="selectable">
          <tr
            v-for="({ kind, path, older, newer }, index) in comparison.changes.slice(offset, offset + PAGE)"
            :key="index"
          >
            <td>
              <span class="tag">{{ capitalised(kind) }}</span>
            </td>
            <td>{{ path.join('.') || 'The row' }}</td>
            <td class="mono">{{ older }}</td>
            <td class="mono">{{ newer }}</td>
          </tr>
        </tbody>
      </table>
      <p v-else class="muted">No field was added, removed, renamed or retyped.</p>
    </ReportCard>
    <ReportCard v-if="comparison.assumptions.length" title="What is assumed" :columns="12">
      <p v-for="assumption in comparison.assumptions" :key="assumption" class="muted selectable">
        {{ assumption }}
      </p>
    </ReportCard>
  </InspectPage>
</template>

<style scoped>
.verdict {
  --columns: 6;
}

.reasons {
  max-height: 220px;
  padding-top: 8px;
  overflow: auto;
  border-top: 1px solid var(--line-soft);
}
</style>

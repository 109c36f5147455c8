<script setup lang="ts">
import { Check } from '@lucide/vue'
import { computed } from 'vue'
import type { Store } from '../../../contract/catalog.ts'
import ReportCard from '../../reports/ReportCard.vue'
import { counted, formatCount } from '../../ui/format.ts'
import { useCatalog } from '../catalog.ts'
import { dateSpan } from '../dates.ts'
import { useProposal } from './use-proposal.ts'
import { useRuleDraft } from './use-rule-draft.ts'

const { store } = defineProps<{ store: Store }>()
const catalog = useCatalog()
const draft = useRuleDraft(() => store)
const proposal = useProposal(() => store)
const rules = computed(() => proposal.value.map(({ rule }) => rule))

function edit(): void {
  draft.append(rules.value)
  catalog.showStore(store.path, 'rules')
}

/** Accepting would otherwise save or drop rules that are still being edited. */
const accept = (): unknown =>
  draft.isChanged.value ? edit() : catalog.setRules(store, [...store.rules, ...rules.value])
</script>

<template>
  <ReportCard v-if="proposal.length" class="proposal" title="Proposed from the file names" :columns="12">
    <template #controls>
      <button class="button" @click="edit">Edit first</button>
      <button class="button primary" @click="accept">
        <Check /> Accept {{ counted(rules.length, 'rule') }}
      </button>
    </template>
    <div class="rules">
      <table class="table" aria-label="Proposed rules">
        <thead>
          <tr>
            <th>Category</th>
            <th>Files like</th>
            <th>Such as</th>
            <th>Dates</th>
            <th class="figures">Files</th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="{ rule, matches } in proposal" :key="rule.glob">
            <td class="selectable">
              <strong>{{ rule.category }}</strong>
            </td>
            <td class="mono selectable">{{ rule.glob }}</td>
            <td class="muted selectable">{{ matches.examples[0]?.path }}</td>
            <td class="muted">{{ dateSpan(matches) }}</td>
            <td class="figures">{{ formatCount(matches.files) }}</td>
          </tr>
        </tbody>
      </table>
    </div>
  </ReportCard>
</template>

<style scoped>
.card.proposal {
  border-color: var(--accent);
}

.rules {
  max-height: 300px;
  overflow: auto;
}
</style>

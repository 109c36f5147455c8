<script setup lang="ts">
import { Info, TriangleAlert } from '@lucide/vue'
import { computed, ref } from 'vue'
import type { Finding } from '../../contract/checks.ts'
import { counted, formatCount } from '../ui/format.ts'
import { oneLine } from '../ui/values.ts'
import { useChecks } from './context.ts'
import ListedRows from './ListedRows.vue'
import RowsLink from './RowsLink.vue'
import ValueText from './ValueText.vue'

const FIRST_EXAMPLES = 4

/** `topic` is the name of the check. */
const { finding, topic } = defineProps<{ finding: Finding; topic: string }>()
const { live } = useChecks()
const showsAll = ref(!live)
const all = computed(() => finding.examples ?? [])
const examples = computed(() => (showsAll.value ? all.value : all.value.slice(0, FIRST_EXAMPLES)))
const leadingName = computed(() =>
  finding.column && finding.message.startsWith(finding.column) ? finding.column : '',
)
const hasPlaces = computed(() => all.value.some(({ place }) => place))
const label = computed(() =>
  finding.column ? `${topic}: ${finding.column}` : finding.listing ? 'Short rows' : topic,
)
</script>

<template>
  <li class="finding">
    <TriangleAlert v-if="finding.level === 'warning'" class="warning" aria-label="Warning" />
    <Info v-else class="faint" aria-label="Note" />
    <div class="stack">
      <div class="heading row">
        <p class="grow selectable">
          <strong>{{ leadingName }}</strong>{{ finding.message.slice(leadingName.length) }}
        </p>
        <template v-if="live">
          <button
            v-for="fix in finding.fixes"
            :key="fix.label"
            class="button compact"
            title="Reads the source again in this way, and remembers it. The source is not changed."
            :disabled="live.isReading()"
            @click="live.fix(fix.change)"
          >
            {{ fix.label }}
          </button>
          <button
            v-if="finding.rows && finding.count"
            class="button compact"
            @click="live.showRows(finding.rows, label)"
          >
            Show rows
          </button>
        </template>
      </div>
      <table v-if="examples.length" class="table dense" :class="{ narrow: !hasPlaces }" :aria-label="label">
        <thead>
          <tr>
            <th>Value</th>
            <th class="count figures">Rows</th>
            <th v-if="hasPlaces" class="place">First in</th>
          </tr>
        </thead>
        <tbody class="selectable">
          <tr v-for="({ value, count, place, rows }, index) in examples" :key="index">
            <td class="cut">
              <RowsLink :mark="rows" :label="`${label}, ${oneLine(value ?? 'no value')}`"
                ><ValueText :value
              /></RowsLink>
            </td>
            <td class="figures">{{ formatCount(count) }}</td>
            <td v-if="hasPlaces" class="cut muted" :title="place">{{ place }}</td>
          </tr>
        </tbody>
      </table>
      <p v-if="examples.length < all.length" class="small">
        <button class="link" @click="showsAll = true">Show {{ all.length - examples.length }} more</button>
      </p>
      <p v-else-if="finding.moreExamples" class="small muted">
        And {{ counted(finding.moreExamples, 'other') }}, none of them more common.
      </p>
      <ListedRows v-if="finding.listing" :listing="finding.listing" :size="live ? 5 : 25" />
    </div>
  </li>
</template>

<style scoped>
.finding {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  gap: 10px;
  padding: 9px 0;
  border-top: 1px solid var(--line);
  break-inside: avoid;

  &:last-child {
    padding-bottom: 0;
  }

  > svg {
    margin-top: 3px;
  }

  > .stack {
    gap: 4px;
  }
}

.heading {
  gap: 6px;
  align-items: flex-start;

  > p {
    padding: 2px 10px 2px 0;
  }
}

.place {
  width: 40%;
}

.narrow {
  max-width: 360px;
}
</style>

<script setup lang="ts">
import {
  ChartLine,
  DatabaseArrowUp,
  FolderOpen,
  Network,
  Pencil,
  RefreshCw,
  SquareTerminal,
  Table2,
  Trash2,
  Unlink,
} from '@lucide/vue'
import { computed } from 'vue'
import type { Dataset } from '../../contract/dataset.ts'
import { spellRange } from '../catalog/dates.ts'
import { desktop } from '../connection/client.ts'
import { LOAD_LABEL, startDelivery } from '../feeds/deliver/start.ts'
import { useDraft } from '../sql/draft.ts'
import { formatBrief } from '../ui/format.ts'
import { usePopupMenu } from '../ui/popup-menu.ts'
import { useDatasets } from './datasets.ts'
import { SOURCE_PROBLEMS, sourceLocation, sourceName } from './describe.ts'
import { hasReport, tableOf } from './sites.ts'
import { useTabs } from './tabs.ts'

const ICONS = { current: Table2, changed: RefreshCw, missing: Unlink }

/** Listed `inCategory`, it needs only its range for a name. */
const { dataset, inCategory } = defineProps<{ dataset: Dataset; inCategory?: boolean }>()
const datasets = useDatasets()
const menu = usePopupMenu()
const tabs = useTabs()
const name = computed(() =>
  inCategory
    ? spellRange(dataset.source.category ?? {})
    : ((dataset.site && tableOf(dataset)) ?? sourceName(dataset.source)),
)
const problem = computed(() => SOURCE_PROBLEMS[dataset.sourceState])

function showActions(event: MouseEvent): void {
  const { path, query, cluster } = dataset.source
  menu.show(event, [
    {
      label: 'Query with SQL',
      icon: SquareTerminal,
      run: () => useDraft().startOn(dataset.id),
    },
    ...(cluster ? [] : [{ label: LOAD_LABEL, icon: DatabaseArrowUp, run: () => startDelivery(dataset) }]),
    query
      ? { label: 'Edit its query', icon: Pencil, run: () => useDraft().edit(query) }
      : {
          label: 'Show the source in its folder',
          icon: FolderOpen,
          run: () => desktop.call('showInFolder', path),
        },
    {
      label: problem.value ? 'Remove this last copy for good' : 'Remove from the workspace',
      icon: Trash2,
      run: () => datasets.remove([dataset.id]),
    },
  ])
}
</script>

<template>
  <li>
    <button
      class="entry row"
      :aria-current="dataset.id === tabs.activeId"
      :title="
        [inCategory && sourceName(dataset.source), sourceLocation(dataset.source), problem]
          .filter(Boolean)
          .join('\n')
      "
      @click="tabs.show(dataset.id, dataset.source)"
      @contextmenu.prevent="showActions"
    >
      <component
        :is="!problem && hasReport(dataset) ? ChartLine : ICONS[dataset.sourceState]"
        :class="problem ? 'warning' : 'faint'"
      />
      <span class="cut grow">{{ name }}</span>
      <Network
        v-if="dataset.source.cluster"
        class="accent"
        role="img"
        aria-hidden="false"
        aria-label="On a cluster"
      />
      <span v-if="problem" class="small warning">{{ dataset.sourceState }}</span>
      <span v-else class="small faint figures">{{ formatBrief(dataset.rows.kept) }}</span>
    </button>
  </li>
</template>

<style scoped>
li {
  height: 28px;
  content-visibility: auto;
}
</style>

<script setup lang="ts">
import { ref } from 'vue'
import type { Frequency } from '../../contract/checks.ts'
import type { Column } from '../../contract/columns.ts'
import type { Filter } from '../../contract/view.ts'
import FrequencyTable from '../checks/FrequencyTable.vue'
import { useLayout } from '../shell/layout.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import StateMessage from '../ui/StateMessage.vue'
import { useView } from '../view/use-view.ts'
import ViewFailure from '../view/ViewFailure.vue'
import ProfileFigures from './ProfileFigures.vue'
import { useProfile } from './use-profile.ts'

const { column, rows } = defineProps<{ column: Column; rows?: number }>()
const { dataset, view, hasSteps, isFiltered, addFilter, update } = useView()
const layout = useLayout()
const { result: profile, failure, loading, retry } = useProfile(() => column, 'focused')
const showsAllValues = ref(false)

function showRows(filter?: Filter): void {
  if (!filter) return
  addFilter(filter)
  update({ section: 'data' })
}

function showValue({ value, cut, rows: mark }: Frequency): void {
  if (value === null) return showRows({ column: column.sourceName, op: 'missing' })
  if (!cut) return showRows({ column: column.sourceName, op: '=', value })
  // Only the start of the value is known here, so it goes by a row that has it. Rows of steps or on a cluster cannot.
  if (hasSteps.value || dataset.value.source.cluster)
    return showRows({ column: column.sourceName, op: 'contains', value: value.replace(/…$/, '') })
  const { revision } = dataset.value
  update({
    section: 'data',
    selection: { report: 'checks', revision, mark, label: `${column.name} = “${value}”` },
  })
}
</script>

<template>
  <ViewFailure v-if="failure" :title="`${column.name} cannot be profiled`" :failure @retry="retry" />
  <StateMessage
    v-else-if="loading || !profile || rows === undefined"
    :title="`Profiling ${column.name}`"
    detail="Every row is counted."
  />
  <ProfileFigures v-else class="detail grow" :column :profile :rows :formatted="layout.formatted" :show-rows>
    <template #values><button class="link small" @click="showsAllValues = true">All values</button></template>
  </ProfileFigures>
  <ModalDialog
    v-if="showsAllValues"
    :title="`All values of ${column.name}`"
    :description="`Counted in ${isFiltered ? 'the rows that pass the filters' : 'every row'}. Click a value to see its rows.`"
    :width="860"
    @close="showsAllValues = false"
  >
    <FrequencyTable class="values" :column :view @pick="showValue" />
  </ModalDialog>
</template>

<style scoped>
.detail {
  container-type: inline-size;
  padding: 14px 20px 20px 24px;
  overflow: auto;
  scrollbar-gutter: stable;
}

.values {
  --backdrop: var(--raised);

  flex: 0 1 520px;
}
</style>

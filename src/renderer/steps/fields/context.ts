import { createInjectionState } from '@vueuse/core'
import { computed } from 'vue'
import type { Column } from '../../../contract/columns.ts'

const [provideColumns, injectColumns] = createInjectionState((current: () => Column[]) => {
  const columns = computed(current)
  const byName = computed(() => new Map(columns.value.map((column) => [column.name, column])))
  return { columns, byName }
})

/** Gives the fields below the columns that they choose among: those before the step, unless `OtherColumns` says so. */
export { provideColumns }
export const useColumns = () => injectColumns()!

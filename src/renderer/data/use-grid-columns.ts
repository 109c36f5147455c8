import { clamp } from '@vueuse/core'
import { computed, shallowReactive } from 'vue'
import { type Column, typeLabel } from '../../contract/columns.ts'
import { fittedWidth, type GridColumn, MAX_COLUMN_WIDTH, MIN_COLUMN_WIDTH } from '../grid/geometry.ts'
import { useLayout } from '../shell/layout.ts'
import { formatterFor } from '../ui/values.ts'
import { useView } from '../view/use-view.ts'

/** A step can change a column's type, and with it the room that its values need. */
const fitKey = ({ sourceName, type }: Column): string => `${typeLabel(type)} ${sourceName}`

/** The view's columns with their widths: the user's, or else fitted to the values seen. */
export function useGridColumns() {
  const { columns: shown, tab, update } = useView()
  const layout = useLayout()
  const fitted = shallowReactive(new Map<string, number>())

  const measure = (column: Column, values: (string | null)[]): number =>
    fittedWidth(column, [...new Set(values)].filter((value) => value !== null).map(formatterFor(column)))

  const initial = computed(() =>
    shown.value.map((column): GridColumn => ({
      column,
      width: measure(column, column.examples),
      format: formatterFor(column, layout.formatted),
    })),
  )
  const columns = computed(() => {
    const chosen = new Map(tab.value.widths)
    return initial.value.map((item) => {
      const { sourceName } = item.column
      return { ...item, width: chosen.get(sourceName) ?? fitted.get(fitKey(item.column)) ?? item.width }
    })
  })

  /** Text is fitted once, so that columns keep still. A number's column grows rather than hide a digit. */
  function fit(column: Column, values: (string | null)[]): void {
    const width = fitted.get(fitKey(column))
    if (width && (column.type.kind === 'text' || column.type.listDepth)) return
    fitted.set(fitKey(column), Math.max(width ?? 0, measure(column, values)))
  }

  /** Without a width, goes back to the fitted one. */
  function resize({ sourceName }: Column, width?: number): void {
    const widths = new Map(tab.value.widths)
    if (width) widths.set(sourceName, clamp(width, MIN_COLUMN_WIDTH, MAX_COLUMN_WIDTH))
    else widths.delete(sourceName)
    update({ widths: [...widths] })
  }

  return { columns, fit, resize }
}

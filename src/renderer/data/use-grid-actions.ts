import {
  ArrowDown,
  ArrowUp,
  ChartColumn,
  Copy,
  Equal,
  EqualNot,
  ListFilter,
  PanelRight,
  Undo2,
} from '@lucide/vue'
import { type Column, isNested } from '../../contract/columns.ts'
import type { Position, Range } from '../grid/geometry.ts'
import { useLayout } from '../shell/layout.ts'
import { useColumnSteps } from '../steps/use-column-steps.ts'
import { shortcut } from '../ui/keys.ts'
import type { MenuItem } from '../ui/popup-menu.ts'
import { useToasts } from '../ui/toasts.ts'
import { useView } from '../view/use-view.ts'
import { copyRange } from './copy.ts'
import { fetchRows } from './fetch-rows.ts'

/** What can be done with a column, a cell or a selection. */
export function useGridActions() {
  const { columns, tab, takesSteps, view, draft, update, addFilter, showProfile } = useView()
  const layout = useLayout()
  const toasts = useToasts()
  const { likelySteps, anyStep } = useColumnSteps()

  const copy = (range: Range, withNames: boolean): Promise<void> =>
    copyRange(view.value, columns.value, range, withNames)

  async function filterByCell(
    row: number,
    { name, sourceName: column }: Column,
    keep: boolean,
  ): Promise<void> {
    await toasts.attempt('No filter was added', async () => {
      const [[value]] = (await fetchRows({ view: view.value, offset: row, limit: 1, columns: [name] }))
        .columns
      addFilter(
        value === null
          ? { column, op: keep ? 'missing' : 'present' }
          : { column, op: keep ? '=' : '!=', value },
      )
    })
  }

  function columnItems(column: Column): MenuItem[] {
    const sortBy = (descending: boolean) => () =>
      update({ sort: [{ column: column.sourceName, descending }] })
    return [
      { label: 'Sort ascending', icon: ArrowUp, shortcut: 'S', run: sortBy(false) },
      { label: 'Sort descending', icon: ArrowDown, run: sortBy(true) },
      ...(tab.value.sort.length
        ? [{ label: 'Back to source order', icon: Undo2, run: () => update({ sort: [] }) }]
        : []),
      { label: 'Filter…', icon: ListFilter, shortcut: 'F', run: () => (draft.value = { column }) },
      { label: 'Profile', icon: ChartColumn, shortcut: 'P', run: () => showProfile(column) },
    ]
  }

  function cellGroups(cursor: Position, selection: Range): MenuItem[][] {
    const column = columns.value[cursor.column]
    const copying: MenuItem[] = [
      { label: 'Copy', icon: Copy, shortcut: shortcut('Mod+C'), run: () => copy(selection, false) },
      {
        label: 'Copy with names',
        icon: Copy,
        shortcut: shortcut('Mod+Shift+C'),
        run: () => copy(selection, true),
      },
      {
        label: 'Show the whole value',
        icon: PanelRight,
        shortcut: 'Enter',
        run: () => (layout.viewerOpen = true),
      },
    ]
    const filtering: MenuItem[] = [
      { label: 'Keep rows with this value', icon: Equal, run: () => filterByCell(cursor.row, column, true) },
      {
        label: 'Keep rows with other values',
        icon: EqualNot,
        run: () => filterByCell(cursor.row, column, false),
      },
    ]
    return [
      copying,
      ...(isNested(column.type) ? [] : [filtering]),
      columnItems(column),
      ...(takesSteps.value ? [[anyStep(column, 'Add a step for this column…')]] : []),
    ]
  }

  const columnGroups = (column: Column): MenuItem[][] => [
    columnItems(column),
    ...(takesSteps.value ? [[...likelySteps(column), anyStep(column, 'Other steps…')]] : []),
  ]

  return { copy, columnGroups, cellGroups }
}

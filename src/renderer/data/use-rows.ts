import { useThrottleFn } from '@vueuse/core'
import { computed, onScopeDispose, type Ref, ref, shallowRef, watch } from 'vue'
import type { Column } from '../../contract/columns.ts'
import { type Failure, toFailure } from '../../contract/errors.ts'
import { useConnection } from '../connection/connection.ts'
import type { Cell, Position, Range } from '../grid/geometry.ts'
import { useView } from '../view/use-view.ts'
import { fetchRows } from './fetch-rows.ts'
import { CELL_LENGTH, createRowCache, type Tile, tilesFor } from './row-cache.ts'

/** Dragging the scrollbar asks for rows no more often than this. */
const MIN_INTERVAL_MS = 50

/** Fetches the cells around `visible`, one tile at a time. `onValues` sees each column that arrives. */
export function useRows(
  visible: Ref<Range | undefined>,
  count: Readonly<Ref<number | undefined>>,
  onValues: (column: Column, values: (string | null)[]) => void,
) {
  const { columns: all, view, version } = useView()
  const connection = useConnection()
  const wanted = shallowRef(createRowCache(all.value))
  /** After a sort, a filter or a step, the old rows stay until the first new ones arrive. */
  const shown = shallowRef(wanted.value)
  const rowsSeen = ref(0)
  const failure = shallowRef<Failure>()
  const inFlight = shallowRef<Tile>()

  async function load(tile: Tile): Promise<void> {
    inFlight.value = tile
    const columns = all.value.slice(tile.firstColumn, tile.endColumn)
    const { offset, limit } = tile
    try {
      const names = columns.map(({ name }) => name)
      const rows = await fetchRows({
        view: view.value,
        offset,
        limit,
        columns: names,
        maxLength: CELL_LENGTH,
        lane: 'grid',
      })
      if (inFlight.value !== tile) return
      columns.forEach((column, index) => onValues(column, rows.columns[index]))
      wanted.value.add(tile, rows)
      if (offset === 0) rowsSeen.value = rows.positions.length
      shown.value = wanted.value
    } catch (error) {
      if (inFlight.value !== tile) return
      failure.value = toFailure(error)
    }
    inFlight.value = undefined
    loadNext()
  }

  function loadNext(): void {
    if (!visible.value || failure.value) return
    const needed = tilesFor(visible.value, count.value ?? 0).filter((tile) => !wanted.value.has(tile))
    // Otherwise the request in flight is for rows scrolled past, and the new one cancels it.
    if (needed.length > 0 && !needed.some(({ key }) => key === inFlight.value?.key)) void load(needed[0])
  }

  function reload(): void {
    wanted.value = createRowCache(all.value)
    failure.value = inFlight.value = undefined
    loadNext()
  }

  watch([visible, count], useThrottleFn(loadNext, MIN_INTERVAL_MS, true))
  watch([() => JSON.stringify(view.value), version, () => connection.restarts], reload, { flush: 'post' })
  onScopeDispose(() => (visible.value = inFlight.value = undefined))

  return {
    cell: ({ row, column }: Position): Cell => shown.value.cell(row, all.value[column]),
    /** While the count is under way, the first rows can be shown already. */
    rowCount: computed(() => count.value ?? rowsSeen.value),
    stale: computed(() => shown.value !== wanted.value),
    fetching: computed(() => inFlight.value !== undefined),
    failure,
    reload,
  }
}

import type { PinnedChart } from '../../contract/analysis.ts'
import { chartProblem } from '../../contract/chart-choice.ts'
import type { Column } from '../../contract/columns.ts'
import type { SaveTarget } from '../../contract/desktop.ts'
import { toFailure } from '../../contract/errors.ts'
import { describeStep, OPERATORS } from '../../contract/step-words.ts'
import type { Filter } from '../../contract/view.ts'
import { api } from '../connection/client.ts'
import { describeCondition } from '../view/filters.ts'
import { useView } from '../view/use-view.ts'
import { type Content, saveSingleFile } from '../website/single-file.ts'
import type { DashboardPage, ExportedChart } from './page.ts'
import { useBrushes } from './use-brushes.ts'
import { titleOf, useDashboard } from './use-dashboard.ts'

const LANE = 'export-dashboard'

/** Such a chart is shown as in the window. Any other failure fails the export. */
function whyTooLarge(error: unknown): string {
  const { kind, message } = toFailure(error)
  if (kind !== 'limit') throw error
  return message
}

/** A chip names only the first of many values, but the page's reader cannot open it to see the rest. */
function conditionInFull(filter: Filter, column: Column): string {
  if (!('values' in filter) || filter.values.length < 2) return describeCondition(filter, column)
  const values = filter.values.map((value) => (value === null ? 'missing' : `“${value}”`))
  return `${OPERATORS[filter.op]} ${values.join(', ')}`
}

/** Gives a way to write the pinned charts as one page. Nothing is written if that fails or is stopped. */
export function useDashboardExport(): (
  title: string,
  target: SaveTarget,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
) => Promise<void> {
  const { dataset, view, columns } = useView()
  const { pinned } = useDashboard()
  const { scopeOf } = useBrushes()

  async function drawn(chart: PinnedChart): Promise<ExportedChart> {
    const { spec, wide } = chart
    const { view, brush } = scopeOf(chart)
    const data = chartProblem(spec, columns.value) ?? (await api.chart(view, spec, LANE).catch(whyTooLarge))
    return { title: titleOf(chart), spec, wide, brush, data }
  }

  function filterWords(): string[] {
    const { selection, filters, search } = view.value
    const named = new Map(columns.value.map((column) => [column.name, column]))
    return [
      ...(selection ? [selection.label] : []),
      ...filters.map((filter) => `${filter.column} ${conditionInFull(filter, named.get(filter.column)!)}`),
      ...(search ? [`Any column contains “${search}”`] : []),
    ]
  }

  return async (title, target, signal, onProgress) => {
    signal.addEventListener('abort', () => api.cancelLane(LANE))
    const page: Content<DashboardPage> = {
      kind: 'dashboard',
      title,
      source: dataset.value.name,
      steps: (view.value.steps ?? []).filter(({ disabled }) => !disabled).map(describeStep),
      filters: filterWords(),
      rows: { ...dataset.value.rows, shown: await api.count({ ...view.value, sort: [] }, LANE) },
      charts: [],
    }
    for (const chart of pinned.value) {
      signal.throwIfAborted()
      onProgress((page.charts.length + 1) / (pinned.value.length + 1))
      page.charts.push(await drawn(chart))
    }
    await saveSingleFile(page, 'Dashboard', target, signal)
  }
}

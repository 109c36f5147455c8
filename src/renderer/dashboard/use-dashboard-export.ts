import type { PinnedChart } from '../../contract/analysis.ts'
import { chartProblem } from '../../contract/chart-choice.ts'
import type { SaveTarget } from '../../contract/desktop.ts'
import { describeStep } from '../../contract/step-words.ts'
import { api } from '../connection/client.ts'
import { describeCondition } from '../view/filters.ts'
import { useView } from '../view/use-view.ts'
import { type Content, saveSingleFile } from '../website/single-file.ts'
import type { DashboardPage, ExportedChart } from './page.ts'
import { useBrushes } from './use-brushes.ts'
import { titleOf, useDashboard } from './use-dashboard.ts'

const LANE = 'export-dashboard'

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
    const data = chartProblem(spec, columns.value) ?? (await api.chart(view, spec, LANE))
    return { title: titleOf(chart), spec, wide, brush, data }
  }

  function filterWords(): string[] {
    const { selection, filters, search } = view.value
    const named = new Map(columns.value.map((column) => [column.name, column]))
    return [
      ...(selection ? [selection.label] : []),
      ...filters.map((filter) => `${filter.column} ${describeCondition(filter, named.get(filter.column)!)}`),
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
      rows: { source: dataset.value.rows.kept, shown: await api.count({ ...view.value, sort: [] }, LANE) },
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

import type { ChartData, ChartsApi } from '../../contract/charts.ts'
import type { WithRows } from '../query/row-set.ts'

/** Recent answers are kept up to this many marks, so that clearing a brush or a zoom costs no query. */
const KEPT_MARKS = 300_000
const KEPT_CHARTS = 200

export function createCharts(withRows: WithRows): ChartsApi {
  /** The least recently used comes first. */
  const recent = new Map<string, ChartData>()

  function keep(key: string, data: ChartData): ChartData {
    recent.delete(key)
    recent.set(key, data)
    let marks = recent.values().reduce((sum, each) => sum + each.marks.length, 0)
    for (const [oldest, { marks: dropped }] of recent) {
      if (marks <= KEPT_MARKS && recent.size <= KEPT_CHARTS) break
      recent.delete(oldest)
      marks -= dropped.length
    }
    return data
  }

  return {
    chart: (view, spec, lane) =>
      withRows(view, lane, async (rows) => {
        const [{ chartOf }, key] = [await import('./chart.ts'), JSON.stringify([rows.key, spec])]
        return keep(key, recent.get(key) ?? (await chartOf(rows, spec)))
      }),
  }
}

import type { ChartsApi } from '../../contract/charts.ts'
import type { WithRows } from '../query/row-set.ts'

export const createCharts = (withRows: WithRows): ChartsApi => ({
  chart: (view, _spec, lane) => withRows(view, lane, () => Promise.reject(new Error('Not built.'))),
})

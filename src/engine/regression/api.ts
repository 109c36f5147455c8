import type { RegressionApi } from '../../contract/regression.ts'
import type { WithRows } from '../query/row-set.ts'

export const createRegression = (withRows: WithRows): RegressionApi => ({
  regress: (view, model, lane, options) =>
    withRows(view, lane, async (rows) => (await import('./fit.ts')).fitModel(rows, model, options)),
})

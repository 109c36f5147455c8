import type { RegressionApi } from '../../contract/regression.ts'
import type { WithRows } from '../query/row-set.ts'

export const createRegression = (withRows: WithRows): RegressionApi => ({
  regress: (view, _model, lane) => withRows(view, lane, () => Promise.reject(new Error('Not built.'))),
})

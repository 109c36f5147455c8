import { onBeforeUnmount } from 'vue'
import type { ModelSpec, Regression } from '../../contract/regression.ts'
import { api } from '../connection/client.ts'
import { recentAnswers } from '../connection/recent-answers.ts'
import { type Query, useQuery } from '../connection/use-query.ts'
import { useView } from '../view/use-view.ts'

const LANE = 'model'
/** So that an undo, or a return from another section, does not read every row again. */
const recent = recentAnswers<Regression>(20)

/** The model's fit to the rows in view. There is none until it has a predictor. */
export function useFit(model: () => ModelSpec | undefined): Query<Regression | undefined> {
  const { view, version } = useView()
  onBeforeUnmount(() => api.cancelLane(LANE))
  return useQuery(
    () => ({ rows: { ...view.value, sort: [] }, spec: model(), version: version.value }),
    (input) => {
      const { rows, spec } = input
      void api.cancelLane(LANE)
      return spec?.predictors.length
        ? recent.get(JSON.stringify(input), () => api.regress(rows, spec, LANE))
        : undefined
    },
  )
}

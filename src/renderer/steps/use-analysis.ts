import { computed, type ComputedRef, watchEffect } from 'vue'
import type { Dataset } from '../../contract/dataset.ts'
import type { Step } from '../../contract/steps.ts'
import { type Tab, useTabs } from '../datasets/tabs.ts'
import { useLayout } from '../shell/layout.ts'
import { type AnalysisContent, useAnalyses } from './analyses.ts'
import type { Direction } from './history.ts'

/** The analysis that a tab shows, and the ways to change it. */
export function useAnalysis(dataset: ComputedRef<Dataset>, tab: ComputedRef<Tab>) {
  const analyses = useAnalyses()
  const layout = useLayout()
  const tabs = useTabs()
  const datasetId = computed(() => dataset.value.id)

  /** A dataset that is opened again comes back with its latest. */
  const analysis = computed(() => {
    const own = analyses.of(datasetId.value)
    return own.find(({ id }) => id === tab.value.analysisId) ?? own.at(-1)
  })
  watchEffect(() => tabs.update(tab.value.id, { analysisId: analysis.value?.id }))
  /** The first change makes the analysis. */
  const current = computed(() => analysis.value ?? analyses.blank(datasetId.value))
  const changeAnalysis = (change: AnalysisContent): void => analyses.change(current.value, change)

  /** The whole list, whatever is previewed. */
  const steps = computed<Step[]>((before) =>
    before && JSON.stringify(before) === JSON.stringify(current.value.steps) ? before : current.value.steps,
  )
  /** The step that is open in the panel, or -1 for the dataset as read. An undo can take it away. */
  const previewed = computed({
    get: () => ((tab.value.previewed ?? Infinity) < steps.value.length ? tab.value.previewed : undefined),
    set: (previewed) => tabs.update(tab.value.id, { previewed }),
  })

  function insertSteps(place: number, added: Step[], opened?: number): void {
    changeAnalysis({ steps: steps.value.toSpliced(place, 0, ...added) })
    previewed.value = opened
    layout.stepsOpen = true
  }

  function travel(direction: Direction): void {
    analyses.travel(direction, current.value)
    // A step that is gone must not open again when it comes back.
    if (previewed.value === undefined) tabs.update(tab.value.id, { previewed: undefined })
  }

  return {
    analysis,
    analysisId: computed(() => current.value.id),
    changeAnalysis,
    steps,
    previewed,
    insertSteps,
    can: (direction: Direction): boolean => analyses.can(direction, current.value.id),
    travel,
  }
}

import { defineStore } from 'pinia'
import pLimit from 'p-limit'
import { shallowReactive } from 'vue'
import type { Dataset } from '../../../contract/dataset.ts'
import { FIRST_OPTIONS, type FlightsSettings } from '../../../contract/flights.ts'
import type { Inquiry } from '../../../contract/flights/card.ts'
import { plainCopy } from '../../../contract/plain-copy.ts'
import type { Step } from '../../../contract/steps.ts'
import type { View } from '../../../contract/view.ts'
import { api } from '../../connection/client.ts'
import { recentAnswers } from '../../connection/recent-answers.ts'
import { fetchRows } from '../../data/fetch-rows.ts'
import { useDatasets } from '../../datasets/datasets.ts'
import { versionOf } from '../../steps/tables.ts'
import { useToasts } from '../../ui/toasts.ts'
import { type FlightsSection, SECTIONS } from './sections.ts'

const MAX_CACHED = 300
/** More than any card asks for: a row for each day of thousands of years. */
const MAX_ROWS = 10_000_000
/** More would only share the same cores and memory. */
const SECTIONS_AT_ONCE = 2

/** All that a section's cards depend on. */
export type Question = Omit<Inquiry, 'rows' | 'fit'> & { version: string }

export const viewOf = ({ id }: Dataset, steps: Step[]): View => ({
  datasetId: id,
  steps,
  filters: [],
  search: '',
  sort: [],
})

/** Each dataset's settings for the flights report, and the engine's answers to its steps. */
export const useFlights = defineStore('flights', () => {
  const datasets = useDatasets()
  const toasts = useToasts()
  const saved = shallowReactive(new Map<string, FlightsSettings>())
  /** Of the cards as they were left, so that the report comes back to the same place before they are drawn. */
  const heights = new Map<string, number>()
  const answers = recentAnswers<unknown>(MAX_CACHED)
  // A section's cards wait for the same slow step, so together they take one place.
  const queues = new Map(SECTIONS.map((section) => [section, pLimit(1)]))
  const places = pLimit(SECTIONS_AT_ONCE)

  async function load(): Promise<void> {
    for (const settings of await api.documents('flights'))
      if (!saved.has(settings.id)) saved.set(settings.id, settings)
  }

  const settingsOf = ({ id }: Dataset): FlightsSettings =>
    saved.get(id) ?? { ...FIRST_OPTIONS, id, planes: null }

  function change(dataset: Dataset, part: Partial<FlightsSettings>): void {
    // A copy, as a form's state cannot be sent to the engine.
    const settings = plainCopy({ ...settingsOf(dataset), ...part })
    saved.set(dataset.id, settings)
    void toasts.attempt('The change was not saved', () => api.saveDocument('flights', settings))
  }

  const planeTableOf = (dataset: Dataset): Dataset | undefined =>
    datasets.byId.get(settingsOf(dataset).planes?.datasetId ?? '')

  function questionOf(dataset: Dataset, { uses }: FlightsSection): Question {
    const settings = settingsOf(dataset)
    const table = uses.includes('planes') ? planeTableOf(dataset) : undefined
    return {
      ...FIRST_OPTIONS,
      ...Object.fromEntries(uses.map((key) => [key, settings[key]])),
      only: settings.only,
      planes: table ? { ...settings.planes!, table: { source: table.source, read: table.options } } : null,
      columns: dataset.columns,
      version: `${dataset.revision} ${table?.revision}`,
    }
  }

  /** Its queries stop at `signal`. */
  function inquiryOf(
    dataset: Dataset,
    section: FlightsSection,
    question: Question,
    signal: AbortSignal,
  ): Inquiry {
    const lane = crypto.randomUUID()
    let isAsking = false
    signal.addEventListener('abort', () => isAsking && api.cancelLane(lane))

    function answer<Answer>(
      steps: Step[],
      about: object,
      ask: (view: View) => Promise<Answer>,
    ): Promise<Answer> {
      const key = JSON.stringify([versionOf(dataset, steps, datasets.all), steps, about])
      const inTurn = (): Promise<unknown> => {
        signal.throwIfAborted()
        isAsking = true
        return answers.get(key, () => ask(viewOf(dataset, steps))).finally(() => (isAsking = false))
      }
      return answers.get(key, () => queues.get(section)!(() => places(inTurn))) as Promise<Answer>
    }

    return {
      ...question,
      rows: (steps, columns) =>
        answer(steps, columns, async (view) => {
          const rows = await fetchRows({ view, columns, offset: 0, limit: MAX_ROWS, lane })
          return rows.positions.map((_, row) => rows.columns.map((values) => values[row]))
        }),
      // The card beside the models is their picture. Opened, a model has its own plots.
      fit: (steps, model) => answer(steps, model, (view) => api.regress(view, model, lane, { plot: false })),
    }
  }

  return { heights, load, settingsOf, change, planeTableOf, questionOf, inquiryOf }
})

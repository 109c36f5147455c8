import { SluiceError, toFailure } from '../../../contract/errors.ts'
import type { Failure } from '../../../contract/errors.ts'
import type { JobQueue } from '../../jobs/queue.ts'

/** Quicker queries would only make the tray flicker. */
const SLOW_MS = 1500

/** Runs queries of a dataset on a cluster. Aborting `stop` must end them. */
export type Watch = <Result>(
  dataset: { id: string; title: string },
  stop: AbortController,
  work: () => Promise<Result>,
) => Promise<Result>

interface Shown {
  stops: Set<AbortController>
  failure?: Failure
  changed(): void
}

/** Shows a dataset's slow queries as one job, which lasts while any of them does. Cancelling it ends them all. */
export function watchInTray(queue: JobQueue): Watch {
  const jobs = new Map<string, Shown>()

  function show({ id, title }: Parameters<Watch>[0], stop: AbortController): Shown {
    const known = jobs.get(id)
    const shown = known ?? { stops: new Set(), changed() {} }
    jobs.set(id, shown)
    shown.stops.add(stop)
    if (!known)
      queue.supervise({ kind: 'query', datasetId: id, title }, (_, signal, change) => {
        signal.addEventListener('abort', () => shown.stops.forEach((each) => each.abort(STOPPED)))
        return new Promise((resolve) => {
          shown.changed = () => {
            if (shown.stops.size > 0) return
            jobs.delete(id)
            if (shown.failure) change({ failure: shown.failure })
            resolve()
          }
        })
      })
    return shown
  }

  return async (dataset, stop, work) => {
    let shown: Shown | undefined
    const timer = setTimeout(() => (shown = show(dataset, stop)), SLOW_MS)
    try {
      return await work()
    } catch (error) {
      if (stop.signal.reason === STOPPED) throw STOPPED
      if (shown && toFailure(error).kind !== 'cancelled') shown.failure ??= toFailure(error)
      throw error
    } finally {
      clearTimeout(timer)
      shown?.stops.delete(stop)
      shown?.changed()
    }
  }
}

/** Not `cancelled`, which tells a view that a newer answer is on its way. */
const STOPPED = new SluiceError('usage', 'The query was stopped in the job tray.')

import { parentPort, Worker, workerData } from 'node:worker_threads'
import { SluiceError } from '../../contract/errors.ts'
import type { Source } from '../../contract/recipe.ts'
import { connectRpc } from '../../contract/rpc.ts'
import { sourceName } from '../ingest/table.ts'
import type { Inspection } from './inspection.ts'

// Both ends of the thread that reads a file's metadata, so that a large footer or a slow drive holds up no query.

const MAX_MEGABYTES = 1536

export interface InspectionThread {
  inspection: Inspection
  /** Questions that are still open fail as `cancelled`. */
  stop(): Promise<void>
}

export function inspectOnThread(source: Source, folder: string): InspectionThread {
  const worker = new Worker(new URL(import.meta.url), {
    workerData: { inspect: { source, folder } },
    resourceLimits: { maxOldGenerationSizeMb: MAX_MEGABYTES },
  })
  const rpc = connectRpc<Inspection, object>(
    {},
    { post: (message) => worker.postMessage(message), on: (receive) => worker.on('message', receive) },
  )
  const ended = Promise.withResolvers<never>()
  ended.promise.catch(() => {})
  worker.on('error', (error: NodeJS.ErrnoException) =>
    ended.reject(
      error.code === 'ERR_WORKER_OUT_OF_MEMORY'
        ? new SluiceError(
            'limit',
            `The metadata of ${sourceName(source)} takes more than the limit of ${MAX_MEGABYTES} MB.`,
          )
        : error,
    ),
  )
  worker.on('exit', () => ended.reject(new SluiceError('cancelled', 'Another file is being inspected.')))
  const unlessEnded = <Result>(answer: Promise<Result>): Promise<Result> =>
    Promise.race([ended.promise, answer])
  return {
    inspection: {
      summary: () => unlessEnded(rpc.summary()),
      groups: (columns, paging) => unlessEnded(rpc.groups(columns, paging)),
      skipping: (filtered) => unlessEnded(rpc.skipping(filtered)),
    },
    stop: async () => void (await worker.terminate()),
  }
}

if (workerData?.inspect) {
  void import('./inspection.ts').then(({ inspectFile, inspectionOf }) =>
    connectRpc(inspectionOf(inspectFile(workerData.inspect.source, workerData.inspect.folder)), {
      post: (message) => parentPort!.postMessage(message),
      on: (receive) => parentPort!.on('message', receive),
    }),
  )
}

import { parentPort, workerData } from 'node:worker_threads'
import { SluiceError, toFailure } from '../../contract/errors.ts'
import { openCatalog } from '../workspace/catalog.ts'
import { scan } from './scan.ts'
import type { ScanMessage, ThreadOrder } from './scan-thread.ts'
import { StoreTable } from './store-table.ts'

const { stop, ...order }: ThreadOrder = workerData
const post = (message: ScanMessage): void => parentPort!.postMessage(message)

function checkStop(): void {
  if (Atomics.load(stop, 0)) throw new SluiceError('cancelled', `The scan of ${order.store} was stopped.`)
}

try {
  const catalog = openCatalog(order.workspace)
  post({
    folders: await scan(new StoreTable(catalog), { ...order, checkStop }).finally(() => catalog.close()),
  })
} catch (error) {
  post({ failure: toFailure(error) })
}

import type { SpawnJob } from '../../engine/jobs/protocol.ts'
import type { QueryNotice, QueryRequest } from '../messages.ts'

const ask = (request: QueryRequest): void => process.parentPort.postMessage(request)

let lastJob = 0
const listeners = new Map<number, (notice: QueryNotice, port: Electron.MessagePortMain) => void>()

process.parentPort.on('message', ({ data, ports: [port] }) => listeners.get(data.job)?.(data, port))

/** Has main fork the job, since a utility process cannot fork another. */
export const spawnJob: SpawnJob = (spec, onMessage) => {
  const job = ++lastJob
  const forked = Promise.withResolvers<Electron.MessagePortMain>()
  const drained = Promise.withResolvers<void>()
  const ended = Promise.withResolvers<string>()

  listeners.set(job, (notice, port) => {
    if (notice.type === 'job-exited') {
      listeners.delete(job)
      ended.resolve(notice.cause)
    } else {
      port.on('message', ({ data }) => onMessage(data))
      port.on('close', drained.resolve)
      port.start()
      port.postMessage(spec)
      forked.resolve(port)
    }
  })
  ask({ type: 'fork-job', job })

  return {
    kill: () => ask({ type: 'kill-job', job }),
    stop: () => void forked.promise.then((port) => port.postMessage('stop')),
    exited: drained.promise.then(() => ended.promise),
  }
}

import { serveJob } from '../../engine/jobs/serve.ts'

const stop = new AbortController()

process.parentPort.once('message', ({ ports: [port] }) => {
  port.on('message', ({ data }) =>
    data === 'stop' ? stop.abort() : void serveJob(data, (message) => port.postMessage(message), stop.signal),
  )
  port.start()
})

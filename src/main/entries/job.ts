import { serveJob } from '../../engine/jobs/serve.ts'

process.parentPort.once('message', ({ ports: [port] }) => {
  port.once('message', ({ data: spec }) => void serveJob(spec, (message) => port.postMessage(message)))
  port.start()
})

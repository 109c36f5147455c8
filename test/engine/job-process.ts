import { serveJob } from '../../src/engine/jobs/serve.ts'

const stop = new AbortController()

process.on('message', (data) =>
  data === 'stop' ? stop.abort() : serveJob(data, (message) => process.send(message), stop.signal),
)

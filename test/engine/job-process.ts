import { serveJob } from '../../src/engine/jobs/serve.ts'

process.on('message', (spec) => serveJob(spec, (message) => process.send(message)))

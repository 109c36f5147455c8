import { mkdirSync, mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { runCollector } from '../../src/engine/collect/run.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'

// Runs several collectors until it is killed, so that one start and one kill serve them all.
const { feeds, secrets, once } = JSON.parse(process.argv[2])
const runs = feeds.map(({ settings, home }) => {
  mkdirSync(join(home, 'data'), { recursive: true })
  return runCollector(settings, {
    ...{ home, secrets, once, meter: new Meter(), signal: new AbortController().signal },
    ...{ stateFolder: join(home, 'state'), datasetFolder: join(home, 'data') },
    scratch: mkdtempSync(join(home, 'scratch-')),
    report: ({ rows }, notice) => (rows || notice?.message.startsWith('Listening')) && console.log('busy'),
  })
})
await Promise.all(runs)

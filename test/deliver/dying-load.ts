import { deliverKind } from '../../src/engine/databases/load/kind.ts'

// Is killed once half of its rows are on their way.
const { settings, context } = JSON.parse(process.argv[2])
const meter = {
  advance: (stage, fraction) =>
    stage === 'Loading' && fraction >= 0.5 && process.kill(process.pid, 'SIGKILL'),
}
await deliverKind.run(settings, { ...context, meter, signal: new AbortController().signal })

// What Spark runs for each task. Its row comes on standard input, and the answer goes to standard output.

import { hostname } from 'node:os'
import { text } from 'node:stream/consumers'
import { toFailure } from '../../../contract/errors.ts'
import { shortened } from '../../text/words.ts'
import { THREADS_VARIABLE } from '../../threads/cores.ts'
import { FAILURE_MARK } from './protocol.ts'
import { serveTask } from './serve.ts'
import { packed } from './wire.ts'

/** Spark keeps the last 2 kB of what a task says. */
const MAX_MESSAGE_CHARACTERS = 700

/** Exiting would wait for a running query. */
const abandon = (): void => void process.kill(process.pid, 'SIGKILL')

// Spark leaves a task's process running when its executor dies.
const executor = process.ppid
setInterval(() => process.ppid !== executor && abandon(), 500).unref()

try {
  const useThreads = (count: number): void => void (process.env[THREADS_VARIABLE] = String(count))
  const answer = await serveTask(await text(process.stdin), { useThreads, abandon })
  process.stdout.write(`${answer}\n`, () => process.exit(0))
} catch (error) {
  const failure = toFailure(error)
  const message = `On ${hostname()}: ${shortened(failure.message, MAX_MESSAGE_CHARACTERS)}`
  process.stderr.write(`${FAILURE_MARK}${packed({ ...failure, message })}\n`, () => process.exit(1))
}

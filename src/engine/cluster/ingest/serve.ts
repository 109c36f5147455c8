import { existsSync, mkdtempSync, rmSync, statSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, relative } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { type ErrorKind, SluiceError, toFailure } from '../../../contract/errors.ts'
import { isBucketUrl } from '../../../contract/feeds/bucket.ts'
import { Meter } from '../../jobs/meter.ts'
import { Storage } from '../storage.ts'
import {
  type Answer,
  type Attempt,
  INPUTS,
  LEASE,
  LEASE_RENEWAL_MS,
  type Note,
  NOTES,
  type Order,
  ORDER,
  type TaskInput,
  type Ticket,
} from './protocol.ts'
import { TASK_MODULES, type Tasks } from './tasks.ts'
import { packed, unpacked } from './wire.ts'

const NOTE_EVERY_MS = 500
const NOTE_IN_S3_EVERY_MS = 2000
const LEASE_LASTS_MS = 12 * LEASE_RENEWAL_MS
/** These may be the machine's fault or the moment's, so Spark gets to try again. */
const PASSING: ErrorKind[] = ['internal', 'disk', 'not-found', 'crashed']

export interface Host {
  /** Called before the task's code is loaded. */
  useThreads(count: number): void
  /** Called once nobody waits for the answer. It should end the process. */
  abandon(): void
}

/** Keeps every step, where a `Meter` reports only now and then. */
class Tally extends Meter {
  readonly note: Note = { fraction: 0, bytes: 0, rows: 0 }
  private firstStage?: string

  override advance(stage: string, fraction: number, bytes: number, rows: number): void {
    if (stage !== (this.firstStage ??= stage)) return
    Object.assign(this.note, { fraction, bytes: this.note.bytes + bytes, rows: this.note.rows + rows })
  }
}

function unseen({ work }: Ticket): SluiceError {
  return new SluiceError('not-found', `An executor does not see ${work}, which this computer made.`, {
    advice: 'The storage must be one folder, with the same path on this computer and on every executor.',
  })
}

function newAttempt(
  { work }: Ticket,
  storage: Storage,
  cleanUp: DisposableStack,
): Omit<Attempt, 'threads' | 'meter'> {
  // Spark and YARN name their large disks so, and clear them of what a killed task leaves.
  const [disk] = (process.env.SPARK_LOCAL_DIRS ?? process.env.LOCAL_DIRS ?? '').split(',')
  const local = mkdtempSync(join(existsSync(disk) ? disk : tmpdir(), 'sluice-'))
  cleanUp.defer(() => rmSync(local, { recursive: true, force: true }))
  async function folderIn(within: string): Promise<string> {
    const folder = join(within, crypto.randomUUID())
    await mkdir(folder)
    return folder
  }
  return {
    storage,
    newFolder: () => folderIn(isBucketUrl(work) ? local : work),
    fetch: async (location, version) =>
      isBucketUrl(location) ? storage.fetch(location, await folderIn(local), version) : location,
    async keep(file) {
      if (!isBucketUrl(work)) return file
      const location = `${work}/${relative(local, file)}`
      await storage.put(file, location)
      return location
    },
  }
}

/** Tells how the task stands for as long as the lease is renewed. */
async function report(
  storage: Storage,
  { round }: Ticket,
  tell: () => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  let [lease, renewedAt] = ['', performance.now()]
  while (performance.now() - renewedAt < LEASE_LASTS_MS) {
    await sleep(isBucketUrl(round) ? NOTE_IN_S3_EVERY_MS : NOTE_EVERY_MS, undefined, { signal })
    // Storage that is out of reach for a while is no cancellation.
    const now = await storage.read(`${round}/${LEASE}`).catch(() => lease)
    if (now === undefined) return
    if (String(now) !== lease) [lease, renewedAt] = [String(now), performance.now()]
    if (!signal.aborted) await tell()
  }
}

/** Does the task that a row names, and gives the row that answers it. It fails if another try might do better. */
export async function serveTask(row: string, host: Host): Promise<string> {
  const [given, number] = row.trim().split(',')
  const ticket = unpacked<Ticket>(given)
  const { round, work } = ticket
  using cleanUp = new DisposableStack()
  const storage = cleanUp.use(new Storage(ticket.buckets))
  const [lease, order, own] = await Promise.all(
    [LEASE, ORDER, `${INPUTS}/${number}`].map((name) => storage.read(`${round}/${name}`)),
  )
  if (!lease || !order || !own) throw unseen(ticket)
  if (!isBucketUrl(work)) process.umask(~statSync(work).mode & 0o777)
  const [{ task, common }, { input, threads }] = [unpacked<Order>(order), unpacked<TaskInput>(own)]
  host.useThreads(threads)

  const meter = new Tally()
  const tell = (): Promise<void> =>
    storage.write(`${round}/${NOTES}/${number}`, packed(meter.note)).catch(() => {})
  const ended = new AbortController()
  cleanUp.defer(() => ended.abort())
  const reporting = report(storage, ticket, tell, ended.signal).then(
    () => (cleanUp.dispose(), host.abandon()),
    () => {},
  )
  let answer: Answer
  try {
    const tasks = (await TASK_MODULES[task as keyof Tasks]()) as Record<
      string,
      (...args: unknown[]) => unknown
    >
    answer = {
      value: await tasks[task](common, input, { ...newAttempt(ticket, storage, cleanUp), threads, meter }),
    }
  } catch (error) {
    answer = { failure: toFailure(error) }
    if (PASSING.includes(answer.failure.kind)) throw error
    meter.note.failure = answer.failure
  }
  ended.abort()
  await reporting
  Object.assign(meter.note, { fraction: 1, isDone: true })
  await tell()
  return `${number},${packed(answer)}`
}

import { existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { fromFailure, SluiceError } from '../../../contract/errors.ts'
import { isBucketUrl } from '../../../contract/feeds/bucket.ts'
import { atOnce } from '../../jobs/at-once.ts'
import type { Meter } from '../../jobs/meter.ts'
import { located } from '../../s3/locations.ts'
import { cancelled } from '../session/faults.ts'
import { Storage } from '../storage.ts'
import type { ClusterAccess } from './access.ts'
import { claim, release } from './claims.ts'
import { type Connect, type Executors, KitMissing, NO_KIT, sparkExecutors } from './executors.ts'
import { buildKit, kitsOf, kitStem, PLATFORM } from './kit.ts'
import { type Load, RoundProgress } from './progress.ts'
import {
  type Answer,
  INPUTS,
  LEASE,
  LEASE_RENEWAL_MS,
  NOTES,
  type Order,
  ORDER,
  type TaskInput,
  type Ticket,
} from './protocol.ts'
import type { Tasks } from './tasks.ts'
import { packed, unpacked } from './wire.ts'

const WRITES_AT_ONCE = 8

export interface RunOptions {
  meter: Meter
  signal?: AbortSignal
  /** A folder on this computer. What the run leaves in the storage is cleared once that is gone. */
  holder?: string
  connect?: Connect
}

type Task<Name extends keyof Tasks> = Load & { input: Parameters<Tasks[Name]>[1] }
export type ResultOf<Name extends keyof Tasks> = Awaited<ReturnType<Tasks[Name]>>

/** One job's use of a cluster: rounds of tasks, each of which is a job of Spark's. */
export class Run implements AsyncDisposable {
  readonly id: string = crypto.randomUUID()
  readonly access: ClusterAccess
  readonly storage: Storage
  /** The storage's own folder, and the run's two in it. The table's is removed too, unless it is kept. */
  readonly root: string
  readonly work: string
  readonly table: string
  cores = 1
  private readonly options: RunOptions
  private readonly signal: AbortSignal
  private executors?: Executors
  private rounds = 0
  private keepsTable = false

  private constructor(access: ClusterAccess, options: RunOptions) {
    this.access = access
    this.options = options
    this.signal = options.signal ?? new AbortController().signal
    this.storage = new Storage(access.buckets, access.secrets)
    this.root = located(access.cluster.storage)
    this.work = `${this.root}/work/${this.id}`
    this.table = `${this.root}/tables/${this.id}`
  }

  static async start(access: ClusterAccess, options: RunOptions): Promise<Run> {
    const { meter, signal, holder, connect = sparkExecutors } = options
    const run = new Run(access, options)
    if (!isBucketUrl(run.root) && !existsSync(run.root))
      throw new SluiceError('not-found', `The cluster’s storage ${run.root} is not on this computer.`, {
        advice: 'Mount it under the path that the executors have, or choose another.',
      })
    await using cleanUp = new AsyncDisposableStack()
    cleanUp.use(run)
    meter.advance('Waiting for the cluster', 0, 0, 0)
    run.executors = await connect(access, signal)
    if (holder) claim(access, run.id, holder, [run.work, run.table])
    await run.storage.makeFolder(run.root, 'work', run.id)
    run.cores = await run.executors.cores(run.signal)
    cleanUp.move()
    return run
  }

  /** Gives the tasks' results, in their order. With a `stage`, their progress shows on the meter. */
  async tasks<Name extends keyof Tasks>(
    task: Name,
    common: Parameters<Tasks[Name]>[0],
    tasks: Task<Name>[],
    stage?: string,
  ): Promise<ResultOf<Name>[]> {
    const { storage } = this
    // Spark starts tasks in the order of their numbers, and a large one must not come last.
    const ordered = tasks.toSorted((a, b) => b.bytes - a.bytes)
    const total = tasks.reduce((sum, { bytes }) => sum + bytes, 0)
    const round = await storage.makeFolder(this.work, `round-${++this.rounds}`)
    for (const name of [INPUTS, NOTES]) await storage.makeFolder(round, name)
    await storage.write(`${round}/${ORDER}`, packed({ task, common } satisfies Order))
    await atOnce(ordered.entries(), WRITES_AT_ONCE, this.signal, ([number, { input, bytes }]) => {
      // A file that is several cores' share of the job would otherwise keep the rest waiting.
      const threads = Math.max(1, Math.floor((this.cores * bytes) / (total || 1)))
      return storage.write(`${round}/${INPUTS}/${number}`, packed({ input, threads } satisfies TaskInput))
    })
    const progress = new RoundProgress(storage, round, ordered, this.options.meter, stage)
    const answers = await this.answers(round, tasks.length, progress).catch(async (error) => {
      await this.sendKit(error)
      return this.answers(round, tasks.length, progress)
    })
    const numbers = new Map(ordered.map((each, number) => [each, number]))
    return tasks.map((each) => {
      const answer = answers.get(numbers.get(each)!)
      if (!answer) throw new SluiceError('crashed', 'Spark ended the job without the answer of a task.')
      if ('failure' in answer) throw fromFailure(answer.failure)
      return answer.value as ResultOf<Name>
    })
  }

  keepTable(): void {
    this.keepsTable = true
  }

  async [Symbol.asyncDispose](): Promise<void> {
    using storage = this.storage
    await this.executors?.close()
    const locations = this.executors ? [this.work, ...(this.keepsTable ? [] : [this.table])] : []
    const removals = await Promise.allSettled(locations.map((location) => storage.remove(location)))
    // Otherwise the claim has them cleared later.
    if (!this.keepsTable && removals.every(({ status }) => status === 'fulfilled'))
      release(this.access, this.id)
  }

  /** Mends `error` if it is only that the storage has no kit yet, and this computer can make it. */
  private async sendKit(error: unknown): Promise<void> {
    const kits = kitsOf(this.access.cluster)
    if (!(error instanceof KitMissing) || error.platform !== PLATFORM || !kits) throw error
    await buildKit(kits, this.options.meter, this.signal)
  }

  private async answers(round: string, count: number, progress: RoundProgress): Promise<Map<number, Answer>> {
    const { storage, access } = this
    const kits = kitsOf(access.cluster)
    const ticket: Ticket = { buckets: access.buckets, round, work: this.work }
    const row = `${Buffer.from(kits ?? '').toString('base64')},${kitStem()},${packed(ticket)},`
    const ended = new AbortController()
    const signal = AbortSignal.any([this.signal, ended.signal])
    const renew = (): Promise<void> => storage.write(`${round}/${LEASE}`, crypto.randomUUID())
    async function keepRenewing(): Promise<never> {
      for (;;) await sleep(LEASE_RENEWAL_MS, undefined, { signal }).then(() => renew().catch(() => {}))
    }
    await renew()
    const running = this.executors!.run(row, count, signal)
    const watching = [keepRenewing(), progress.follow(signal)]
    try {
      const lines = await Promise.race([running, ...watching])
      const lacking = lines.find((line) => line.startsWith(NO_KIT))
      if (lacking) throw new KitMissing(kits, lacking)
      await progress.look()
      return new Map(
        lines.map((line) => line.split(',')).map(([number, text]) => [Number(number), unpacked(text)]),
      )
    } catch (error) {
      throw this.signal.aborted ? cancelled() : error
    } finally {
      ended.abort()
      await Promise.allSettled(watching)
      // Spark's cancelling does not reach a task's process, nor does it stop an attempt that another has beaten.
      await Promise.allSettled([storage.remove(`${round}/${LEASE}`), running])
    }
  }
}

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type Failure, fromFailure, SluiceError } from '../../../contract/errors.ts'
import { SparkError } from '../session/faults.ts'
import { sparkText } from '../session/quoting.ts'
import { openSpark } from '../session/session.ts'
import type { ClusterAccess } from './access.ts'
import { kitStem } from './kit.ts'
import { FAILURE_MARK } from './protocol.ts'
import { unpacked } from './wire.ts'

/** Starts the answer of an executor that lacks the kit. Its platform and its name follow. */
export const NO_KIT = 'no-kit,'

/** Where an executor's machine keeps kits of its own, unless `SLUICE_KITS` says otherwise. */
const MACHINE_KITS = '/opt/sluice'

/**
 * Never varies, so nothing of the user's becomes a command. A row starts with the storage's folder of kits, as Base64,
 * and the kit's name. The engine reads the rest.
 */
export const TASK_COMMAND = [
  'read -rd , shared',
  'read -rd , stem',
  'platform=$(uname -s)-$(uname -m)',
  `for kits in "\${SLUICE_KITS:-${MACHINE_KITS}}" "$(printf %s "$shared" | base64 -d)"`,
  'do run=$kits/$stem$platform/run',
  '[ -e "$run" ] && exec "$run"',
  'done',
  'cat >/dev/null',
  `echo "${NO_KIT}$platform,$(uname -n)"`,
].join('; ')

export class KitMissing extends SluiceError {
  readonly platform: string

  /** `kits` is the storage's folder of them. */
  constructor(kits: string | undefined, answer: string) {
    const [platform, host] = answer.slice(NO_KIT.length).split(',')
    const advice = !kits
      ? `No program runs from S3. With this release, run “sluice cluster prepare ${MACHINE_KITS}” on each executor’s machine.`
      : existsSync(join(kits, kitStem() + platform))
        ? `This computer has it in ${kits}. The storage must be one folder, with the same path on every machine.`
        : `With this release, run “sluice cluster prepare ${kits}” on a ${platform} machine.`
    super('not-found', `The executor ${host} does not find this release of Sluice’s engine.`, { advice })
    this.platform = platform
  }
}

/** The machines that run `TASK_COMMAND`. */
export interface Executors {
  cores(signal: AbortSignal): Promise<number>
  /** Runs one task for each number below `count`, on `row` followed by that number. Gives what each printed. */
  run(row: string, count: number, signal: AbortSignal): Promise<string[]>
  close(): Promise<void>
}

export type Connect = (access: ClusterAccess, signal?: AbortSignal) => Promise<Executors>

function explained(error: unknown): unknown {
  if (!(error instanceof SparkError)) return error
  const [, own] = new RegExp(`${FAILURE_MARK}([\\w+/=]+)`).exec(error.whole) ?? []
  if (own) return fromFailure(unpacked<Failure>(own))
  const [, status] = /Subprocess exited with status (\d+)/.exec(error.whole) ?? []
  const advice = !status
    ? 'Sluice runs its engine by SELECT TRANSFORM, which the cluster must allow. Spark’s log has the rest.'
    : status === '137'
      ? 'The task was killed, most likely for its memory. Allow 1 GB for each core in spark.executor.memoryOverhead.'
      : 'The executors need Linux with glibc 2.28 or later, and must be allowed to run programs from the kit’s folder.'
  return new SluiceError('crashed', error.message, { advice })
}

export const sparkExecutors: Connect = async ({ cluster, secrets }, signal) => {
  const session = await openSpark(cluster, secrets, { signal })
  const column = (sql: string, stop: AbortSignal): Promise<string[]> =>
    session.run(sql, { signal: stop }).then(
      ({ rows }) => rows.map(String),
      (error) => Promise.reject(explained(error)),
    )
  return {
    // Left to itself, a range has a partition for each core.
    cores: async (stop) =>
      Number(await column('SELECT spark_partition_id() + 1 FROM range(100000) WHERE id = 99999', stop)),
    run: (row, count, stop) =>
      column(
        `SELECT TRANSFORM(concat(${sparkText(row)}, id)) USING ${sparkText(TASK_COMMAND)} AS (answer) FROM range(0, ${count}, 1, ${count})`,
        stop,
      ),
    close: () => session.close(),
  }
}

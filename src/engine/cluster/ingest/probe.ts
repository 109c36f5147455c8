import { counted } from '../../text/words.ts'
import { Meter } from '../../jobs/meter.ts'
import type { ClusterAccess } from './access.ts'
import type { Connect } from './executors.ts'
import { Run } from './run.ts'

/**
 * For a connection test: has every core run the engine and write to the storage, which gets the kit if it lacks it.
 * Gives what was found, in a sentence.
 */
export async function testExecutors(
  access: ClusterAccess,
  { meter = new Meter(), signal, connect }: { meter?: Meter; signal?: AbortSignal; connect?: Connect } = {},
): Promise<string> {
  await using run = await Run.start(access, { meter, signal, connect })
  const tasks = Array.from({ length: run.cores }, () => ({ files: 0, bytes: 0, input: {} }))
  const hosts = new Set((await run.tasks('check', undefined, tasks)).map(({ host }) => host))
  return `Sluice’s engine runs on ${counted(run.cores, 'core')} of ${counted(hosts.size, 'machine')}, and can write to the storage.`
}

import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { SluiceError } from '../../contract/errors.ts'
import { lock } from '../workspace/lock.ts'
import type { FeedFolders } from './folders.ts'

function lockFileOf({ root }: Pick<FeedFolders, 'root'>): string {
  mkdirSync(root, { recursive: true, mode: 0o700 })
  return join(root, 'lock')
}

/** Does the work while no other process can run the feed. */
export async function withFeedLock<Result>(
  folders: Pick<FeedFolders, 'root'>,
  work: () => Promise<Result>,
): Promise<Result> {
  using held = lock(lockFileOf(folders), 'alone')
  if (!held)
    throw new SluiceError('changed', 'This feed is running already, in the window or in another command.', {
      advice: 'Wait for that run to end, or stop it.',
    })
  return await work()
}

/** Looks while no run can start or end. Gives nothing if one is under way. */
export function whileIdle<Result>(folders: FeedFolders, look: () => Result): Result | undefined {
  using held = lock(lockFileOf(folders), 'shared', 0)
  return held && look()
}

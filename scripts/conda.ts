import { spawnSync } from 'node:child_process'
import { homedir } from 'node:os'
import { join } from 'node:path'

/** Holds the runtimes fetched from conda-forge, for all checkouts of this user. */
export const CACHE: string = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'sluice')

/** Runs a micromamba command against conda-forge alone, and gives its output. */
export function micromamba(args: string[], env: NodeJS.ProcessEnv = {}): string {
  const { error, status, stdout, stderr } = spawnSync(
    'micromamba',
    [...args, '--override-channels', '--channel', 'conda-forge'],
    { encoding: 'utf8', env: { ...process.env, ...env }, maxBuffer: Infinity },
  )
  if (error) throw new Error('micromamba is not installed, or is not on the PATH.', { cause: error })
  if (status !== 0) throw new Error(`micromamba ${args[0]} failed: ${(stderr || stdout).trim()}`)
  return stdout
}

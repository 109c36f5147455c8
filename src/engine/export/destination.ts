import { existsSync } from 'node:fs'
import { rename, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { SluiceError } from '../../contract/errors.ts'
import { isBucketUrl } from '../../contract/feeds/bucket.ts'
import { isPartitioned, type Output, type Recipe } from '../../contract/recipe.ts'
import type { Step } from '../../contract/steps.ts'
import { REJECTS_FILE, REPLACED_FILE } from '../ingest/table.ts'
import { codeTableFiles } from './code-tables.ts'
import { isReplaceable } from './manifest.ts'
import { sourceGuard } from './source-guard.ts'

/** Beside the output, since a rename cannot cross drives. */
export function stagingFolder({ path }: Pick<Output, 'path'>): string {
  return join(dirname(path), `.sluice-${crypto.randomUUID()}.partial`)
}

export const STAGED_OUTPUT = 'output'

/** Of a file that goes with the output, by its name while it is staged. */
export const pathBeside = ({ path }: Pick<Output, 'path'>, file: string): string => `${path}.${file}`

export const filesBeside = (steps?: Step[]): string[] => [
  REJECTS_FILE,
  REPLACED_FILE,
  ...codeTableFiles(steps),
]

export function alreadyExists(path: string): SluiceError {
  return new SluiceError('exists', `${path} already exists.`, {
    advice: 'Choose another name, or replace it.',
  })
}

export function foreignFiles(folder: string): SluiceError {
  return new SluiceError(
    'usage',
    `${folder} holds files that Sluice did not write, so it is never replaced.`,
    {
      advice: 'Choose another name.',
    },
  )
}

async function refuseUnlessReplaceable(folder: string): Promise<void> {
  if (!(await isReplaceable(folder))) throw foreignFiles(folder)
}

/** Fails before the work, where publishing would fail after it. An output in a bucket is checked by its outlet. */
export async function checkDestination(
  { sources, steps, output }: Recipe,
  guard = sourceGuard(sources),
): Promise<void> {
  if (isBucketUrl(output.path)) return
  await stat(dirname(output.path))
  const beside = filesBeside(steps).map((file) => pathBeside(output, file))
  for (const path of [output.path, ...beside].filter(existsSync)) {
    const isFolder = (await stat(path)).isDirectory()
    if (isFolder && !(path === output.path && isPartitioned(output)))
      throw new SluiceError('usage', `${path} is a folder.`, { advice: 'Name a file.' })
    await guard(path)
    if (isFolder) await refuseUnlessReplaceable(path)
    if (!output.replace) throw alreadyExists(path)
  }
}

/** A rename cannot replace a folder, so what is there first moves into `staging`, and comes back if that fails. */
async function moveFolder(staging: string, { path, replace }: Output): Promise<void> {
  const [staged, replaced] = [join(staging, STAGED_OUTPUT), join(staging, 'replaced')]
  if (!existsSync(path)) return rename(staged, path)
  if (!replace) throw alreadyExists(path)
  // Files may have been put there during the work.
  if ((await stat(path)).isDirectory()) await refuseUnlessReplaceable(path)
  await rename(path, replaced)
  await rename(staged, path).catch((error) => rename(replaced, path).then(() => Promise.reject(error)))
}

/** Moves the staged output, its listings and its steps' code tables into place. */
export async function publish(staging: string, output: Output, steps?: Step[]): Promise<void> {
  // The listings come first, so that the output is never there without them.
  const moves = filesBeside(steps).map((file) => ({
    from: join(staging, file),
    path: pathBeside(output, file),
  }))
  if (!isPartitioned(output)) moves.push({ from: join(staging, STAGED_OUTPUT), path: output.path })
  const claimed: string[] = []
  try {
    // Claiming the names first keeps a file that appeared during the work from being replaced.
    for (const { path } of output.replace ? [] : moves.filter(({ from }) => existsSync(from))) {
      await writeFile(path, '', { flag: 'wx' }).catch((error) =>
        Promise.reject(error.code === 'EEXIST' ? alreadyExists(path) : error),
      )
      claimed.push(path)
    }
    for (const { from, path } of moves) {
      if (existsSync(from)) await rename(from, path)
      // A listing left by the output that is being replaced would now mislead.
      else if (output.replace) await rm(path, { force: true })
    }
    if (isPartitioned(output)) await moveFolder(staging, output)
  } catch (error) {
    for (const path of claimed) await rm(path, { force: true })
    throw error
  }
}

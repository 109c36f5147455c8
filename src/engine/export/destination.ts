import { existsSync, linkSync, type PathLike, renameSync, rmSync, statSync } from 'node:fs'
import { stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { SluiceError } from '../../contract/errors.ts'
import { isBucketUrl } from '../../contract/feeds/bucket.ts'
import { isFolderOutput, type Output, type Recipe } from '../../contract/recipe.ts'
import type { Step } from '../../contract/steps.ts'
import { REJECTS_FILE, REPLACED_FILE } from '../ingest/table.ts'
import { flushBeforeRename } from '../workspace/durable.ts'
import { moveTogether } from '../workspace/moves.ts'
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
    if (isFolder && !(path === output.path && isFolderOutput(output)))
      throw new SluiceError('usage', `${path} is a folder.`, { advice: 'Name a file.' })
    await guard(path)
    if (isFolder) await refuseUnlessReplaceable(path)
    if (!output.replace) throw alreadyExists(path)
  }
}

/** A link fails where a file has appeared meanwhile, which a rename would replace. Some drives have no links. */
function moveUnlessTaken(from: PathLike, to: PathLike): void {
  try {
    linkSync(from, to)
  } catch {
    if (existsSync(to)) throw alreadyExists(String(to))
    return renameSync(from, to)
  }
  rmSync(from)
}

/**
 * Moves the staged output, its listings and its steps' code tables into place. Whenever that is cut short, the output
 * is the old one with its listings, or the new one with its own, or absent until `staging` is cleared.
 */
export async function publish(staging: string, output: Output, steps?: Step[]): Promise<void> {
  const { path, replace } = output
  const last = { from: join(staging, STAGED_OUTPUT), to: path }
  const beside = filesBeside(steps).map((file) => ({
    from: join(staging, file),
    to: pathBeside(output, file),
  }))
  const added = beside.filter(({ from }) => existsSync(from))
  await Promise.all([last, ...added].map(({ from }) => flushBeforeRename(from)))
  // Files may have been put there during the work.
  if (replace && statSync(path, { throwIfNoEntry: false })?.isDirectory()) await refuseUnlessReplaceable(path)

  // A listing left by the output that is being replaced would mislead, so it goes too.
  const inTheWay = [last, ...(replace ? beside : added)].map(({ to }) => to).filter(existsSync)
  if (!replace && inTheWay.length > 0) throw alreadyExists(inTheWay[0])
  // One rename replaces a file, but not a folder.
  const isOneStep = added.length === 0 && inTheWay.every((old) => old === path) && !isFolderOutput(output)
  const away = isOneStep
    ? []
    : inTheWay.map((from, place) => ({ from, to: join(staging, `replaced-${place}`) }))
  moveTogether(staging, [...away, ...added], last, replace ? renameSync : moveUnlessTaken)
}

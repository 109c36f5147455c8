import { existsSync } from 'node:fs'
import { rename, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { SluiceError } from '../../contract/errors.ts'
import type { Output, Recipe } from '../../contract/recipe.ts'
import { REJECTS_FILE, REPLACED_FILE } from '../ingest/table.ts'

/** Beside the output, since a rename cannot cross drives. */
export function stagingFolder({ path }: Pick<Output, 'path'>): string {
  return join(dirname(path), `.sluice-${crypto.randomUUID()}.partial`)
}

export const STAGED_OUTPUT = 'output'

/** Each listing's file name while it is staged, and its path beside the output. */
export function listingPaths({ path }: Output): [file: string, path: string][] {
  return [REJECTS_FILE, REPLACED_FILE].map((file) => [file, `${path}.${file}`])
}

export function alreadyExists(path: string): SluiceError {
  return new SluiceError('exists', `${path} already exists.`, {
    advice: 'Choose another name, or replace it.',
  })
}

/** Fails before the work, where publishing would fail after it. */
export async function checkDestination({ sources, output }: Recipe): Promise<void> {
  await stat(dirname(output.path))
  for (const path of [output.path, ...listingPaths(output).map(([, path]) => path)].filter(existsSync)) {
    const target = await stat(path)
    if (target.isDirectory())
      throw new SluiceError('usage', `${path} is a folder.`, { advice: 'Name a file.' })
    for (const source of sources.filter(({ path }) => existsSync(path))) {
      const { dev, ino } = await stat(source.path)
      if (dev === target.dev && ino === target.ino)
        throw new SluiceError('usage', `${path} is the source, which is never written to.`, {
          advice: 'Choose another name.',
        })
    }
    if (!output.replace) throw alreadyExists(path)
  }
}

/** Moves the staged output and its listings into place. */
export async function publish(staging: string, output: Output): Promise<void> {
  // The listings come first, so that the output is never there without them.
  const moves = [...listingPaths(output), [STAGED_OUTPUT, output.path]].map(([file, path]) => ({
    from: join(staging, file),
    path,
  }))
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
  } catch (error) {
    for (const path of claimed) await rm(path, { force: true })
    throw error
  }
}

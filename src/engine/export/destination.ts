import { existsSync } from 'node:fs'
import { open, rename, rm, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { SluiceError } from '../../contract/errors.ts'
import type { Output, Recipe } from '../../contract/recipe.ts'

/** Beside the output, since a rename cannot cross drives. */
export function stagingFolder({ path }: Output): string {
  return join(dirname(path), `.sluice-${crypto.randomUUID()}.partial`)
}

export function listingPaths({ path }: Output): { rejects: string; replaced: string } {
  return { rejects: `${path}.rejects.csv`, replaced: `${path}.replaced.csv` }
}

function alreadyExists(path: string): SluiceError {
  return new SluiceError('exists', `${path} already exists.`, {
    advice: 'Choose another name, or replace it.',
  })
}

/** Fails before the work, where publishing would fail after it. */
export async function checkDestination({ sources, output }: Recipe): Promise<void> {
  await stat(dirname(output.path))
  for (const path of [output.path, ...Object.values(listingPaths(output))].filter(existsSync)) {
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

export async function publish(staged: string, path: string, replace = false): Promise<void> {
  if (replace) return rename(staged, path)
  // Claiming the name first keeps a file that appeared during the work from being replaced.
  const claim = await open(path, 'wx').catch((error) =>
    Promise.reject(error.code === 'EEXIST' ? alreadyExists(path) : error),
  )
  await claim.close()
  await rename(staged, path).catch((error) => rm(path).then(() => Promise.reject(error)))
}

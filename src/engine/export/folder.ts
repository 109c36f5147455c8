import { existsSync } from 'node:fs'
import { rename, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { SluiceError } from '../../contract/errors.ts'
import { flushBeforeRename } from '../workspace/durable.ts'
import { alreadyExists } from './destination.ts'

/** Writes files into `staging`, an empty folder that the caller clears, and renames that to `path`. */
export async function saveFolder(
  path: string,
  files: { name: string; text: string }[],
  staging: string,
): Promise<void> {
  for (const { name, text } of files) {
    if (!/^[\p{L}\d_][\p{L}\d_. -]*$/u.test(name))
      throw new SluiceError('usage', `“${name}” is not a plain file name.`)
    await writeFile(join(staging, name), text, { flag: 'wx' })
  }
  await flushBeforeRename(staging)
  if (existsSync(path)) throw alreadyExists(path)
  await rename(staging, path)
}

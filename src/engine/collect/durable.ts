import { open } from 'node:fs/promises'
import { dirname } from 'node:path'

async function sync(path: string, flags: string): Promise<void> {
  await using file = await open(path, flags)
  await file.sync()
}

/** Makes a file and its name outlast a power cut. Windows cannot sync a folder, and needs a file open for writing. */
export async function makeDurable(path: string): Promise<void> {
  if (process.platform === 'win32') return sync(path, 'r+')
  await sync(path, 'r')
  await sync(dirname(path), 'r')
}

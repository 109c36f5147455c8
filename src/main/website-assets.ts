import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { TextFile } from '../contract/desktop.ts'

const FOLDER = join(import.meta.dirname, '../website')

/** What the build made for exported reports. The page cannot read files itself. */
export async function websiteAssets(): Promise<TextFile[]> {
  const names = await readdir(FOLDER)
  return Promise.all(names.map(async (name) => ({ name, text: await readFile(join(FOLDER, name), 'utf8') })))
}

import { readFile, rename, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { type CategorySettings, type Rule, SHARED_FILE } from '../../contract/catalog.ts'
import { SluiceError } from '../../contract/errors.ts'
import { stagingFolder } from '../export/destination.ts'
import type { ScratchFolders } from '../workspace/scratch.ts'
import { checkedRules } from './rules.ts'
import { byName, categorySettings, checkedSettings, count, listOf, shape, text } from './settings.ts'

const VERSION = 1
const MAX_BYTES = 16 << 20

/** What the user has decided about a store. */
export interface Setup {
  rules: Rule[]
  /** By category. */
  settings: Record<string, CategorySettings>
}

const sharedFile = shape<Setup & { version: number }>(
  {
    version: count,
    rules: listOf(shape<Rule>({ glob: text, category: text, datePattern: text }, ['glob', 'category'])),
    settings: byName(categorySettings),
  },
  ['version', 'rules'],
)

function parse(json: string, path: string): Setup {
  const content = JSON.parse(json.replace(/^\ufeff/, ''))
  if (content?.version > VERSION) {
    throw new SluiceError('unsupported', `${path} is from a newer release of Sluice.`, {
      advice: 'Update Sluice.',
    })
  }
  sharedFile(content, '')
  const { rules, settings = {} }: Setup = content
  return {
    rules: checkedRules(rules),
    settings: Object.fromEntries(Object.entries(settings).map(([name, own]) => [name, checkedSettings(own)])),
  }
}

/** `read` gives the text of the file at `path`, which has so many `bytes`. */
export async function sharedFrom(path: string, bytes: number, read: () => Promise<string>): Promise<Setup> {
  const damaged = (reason: string): SluiceError =>
    new SluiceError('damaged', `${path} cannot be used: ${reason}`, {
      advice: 'Mend the file, or delete it.',
    })
  if (bytes > MAX_BYTES) throw damaged('it is not a file of at most 16 MB.')
  const json = await read()
  try {
    return parse(json, path)
  } catch (error) {
    if (error instanceof SluiceError && error.failure.kind === 'unsupported') throw error
    throw damaged((error as Error).message)
  }
}

/** Null if the store has no such file. */
export async function readShared(store: string): Promise<Setup | null> {
  const path = join(store, SHARED_FILE)
  const stats = await stat(path).catch((error) => (error.code === 'ENOENT' ? null : Promise.reject(error)))
  return stats && sharedFrom(path, stats.isFile() ? stats.size : Infinity, () => readFile(path, 'utf8'))
}

export const sharedText = ({ rules, settings }: Setup): string =>
  `${JSON.stringify({ version: VERSION, rules, settings }, null, 2)}\n`

export async function writeShared(store: string, setup: Setup, scratch: ScratchFolders): Promise<void> {
  // A file that cannot be read holds somebody's work, which must not be replaced unseen.
  await readShared(store)
  const path = join(store, SHARED_FILE)
  await scratch.within(async (staging) => {
    await writeFile(join(staging, SHARED_FILE), sharedText(setup), { flush: true })
    await rename(join(staging, SHARED_FILE), path)
  }, stagingFolder({ path }))
}

import { readdir, stat } from 'node:fs/promises'
import { join, relative, resolve } from 'node:path'
import type { Contents } from '../../contract/api.ts'
import { SluiceError } from '../../contract/errors.ts'
import { listMembers } from '../bytes/open.ts'
import { counted } from '../text/words.ts'
import { threadPool } from '../threads/pool.ts'

const MAX_LISTED_FILES = 20_000

export async function filesBelow(folder: string): Promise<string[]> {
  const files: string[] = []
  for (const pending = [folder]; pending.length > 0;) {
    for (const entry of await readdir(pending.pop()!, { withFileTypes: true })) {
      if (!entry.name.startsWith('.'))
        (entry.isDirectory() ? pending : files).push(join(entry.parentPath, entry.name))
    }
    if (files.length + pending.length > MAX_LISTED_FILES) {
      throw new SluiceError(
        'limit',
        `${folder} holds more than the limit of ${counted(MAX_LISTED_FILES, 'file')}.`,
        { advice: 'Open a folder inside it.' },
      )
    }
  }
  return files.sort()
}

export async function contentsOf(given: string): Promise<Contents> {
  const path = resolve(given)
  if ((await stat(path)).isDirectory()) {
    const files = await Promise.all(
      (await filesBelow(path)).map(async (file) => ({ file, stats: await stat(file).catch(() => null) })),
    )
    const members = files.flatMap(({ file, stats }) =>
      stats?.isFile() ? [{ name: relative(path, file), bytes: stats.size, source: { path: file } }] : [],
    )
    if (members.length === 0) throw new SluiceError('not-found', `${path} holds no files.`)
    return { kind: 'folder', members }
  }
  // Listing a compressed tar means unpacking it, which must not hold up the queries on this thread.
  const pool = threadPool(undefined, false)
  const members = await listMembers(path, pool).finally(() => pool.close())
  if (!members || members.length <= 1) return { kind: 'table', source: { path } }
  return {
    kind: 'archive',
    members: members.map((member) => ({ ...member, source: { path, member: member.name } })),
  }
}

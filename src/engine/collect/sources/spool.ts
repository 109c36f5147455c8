import { createHash, randomUUID } from 'node:crypto'
import { createReadStream, createWriteStream } from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { toFailure } from '../../../contract/errors.ts'
import type { SpoolSource } from '../../../contract/feeds/collect.ts'
import { compileGlob } from '../../catalog/glob.ts'
import { fingerprintOf } from '../../workspace/fingerprint.ts'
import { makeDurable } from '../../workspace/durable.ts'
import type { Intake } from '../intake.ts'
import { pause } from '../pause.ts'

const LOOK_EVERY_MS = 250
/** Hidden, or named as a file is while it is being written. */
const UNFINISHED = /^(\.|~\$)|\.(tmp|temp|part|partial|filepart|crdownload|_COPYING_)$/i
const CHANGED =
  'It changed after it was taken. Trying it again takes all of it, also the rows that were taken before.'

export interface SpoolFile {
  path: string
  /** Below the spool folder. */
  name: string
  size: number
  modifiedAt: number
  stamp: string
  /** The same after a rename. */
  identity: string
}

interface Taken {
  stamp: string
  digest: string
  /** Its copy in the channel. */
  file: string
  /** Whether an earlier version went to the sink. */
  isChange?: boolean
}

/** Oldest first. `skipped` is a folder of Sluice's own, which may lie within. */
export async function spoolFiles(
  { path: root, pattern }: SpoolSource,
  skipped: string,
): Promise<SpoolFile[]> {
  const matches = compileGlob(pattern)
  const files: SpoolFile[] = []
  for (const pending = ['']; pending.length > 0;) {
    const folder = pending.pop()!
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch((error) =>
      folder && error.code === 'ENOENT' ? [] : Promise.reject(error),
    )
    for (const entry of entries.filter(({ name }) => !UNFINISHED.test(name))) {
      const [name, path] = [folder + entry.name, join(root, folder, entry.name)]
      if (entry.isDirectory()) {
        if (pattern.includes('/') && path !== skipped) pending.push(`${name}/`)
        continue
      }
      const stats = matches(name, entry.name) && (await stat(path, { bigint: true }).catch(() => null))
      if (!stats || !stats.isFile() || stats.size === 0n) continue
      const { size, mtimeMs, mtimeNs, ctimeNs, ino, birthtimeNs } = stats
      const [stamp, identity] = [`${size}:${mtimeNs}:${ctimeNs}`, `${ino}:${birthtimeNs}:${size}:${mtimeNs}`]
      files.push({ path, name, size: Number(size), modifiedAt: Number(mtimeMs), stamp, identity })
    }
  }
  return files.sort((a, b) => a.modifiedAt - b.modifiedAt || (a.name < b.name ? -1 : 1))
}

/** Gives the digest, or nothing if the file changed meanwhile. */
async function copyIn(
  { path, stamp }: SpoolFile,
  copy: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const digest = createHash('sha256')
  const reading = createReadStream(path, { highWaterMark: 1 << 20 }).on('data', (chunk) =>
    digest.update(chunk),
  )
  await pipeline(reading, createWriteStream(copy), { signal })
  await makeDurable(copy)
  return (await fingerprintOf(path)).stamp === stamp ? digest.digest('base64') : undefined
}

async function take(found: SpoolFile, { whenChanged }: SpoolSource, intake: Intake): Promise<void> {
  const { channel, tally, signal } = intake
  const { path, name, size, stamp, identity } = found
  const file = randomUUID()
  const digest = await copyIn(found, join(channel.files, file), signal).catch((error) => {
    if (!signal.aborted) tally.warn(`${name} is not taken yet. ${toFailure(error).message}`)
  })
  if (!digest) return channel.deleteFiles([file])
  const [before, renamed] = [channel.note<Taken>('taken', path), channel.note<Taken>('file', identity)]
  const same = [before, renamed].find((taken) => taken?.digest === digest)
  const remember = (taken: Taken): void => {
    channel.setNote('taken', path, taken)
    channel.setNote('file', identity, taken)
  }
  if (same) {
    channel.deleteFiles([file])
    return intake.put([], () => remember({ ...same, stamp }))
  }
  // One that was set aside and has been mended takes the place of its bad self.
  const wasSetAside = before !== undefined && channel.isFileSetAside(before.file)
  const isChange = before !== undefined && (!wasSetAside || before.isChange)
  const reason = isChange && whenChanged === 'set-aside' ? CHANGED : undefined
  const replaces = wasSetAside && !before.isChange
  await intake.put([{ origin: name, file, bytes: size, reason }], () => {
    remember({ stamp, digest, file, isChange })
    if (replaces) channel.dropSetAsideFile(before.file)
  })
  if (isChange && !reason) tally.say({ level: 'info', message: `${name} has changed, and is taken again.` })
}

/** Takes each file that has stayed the same for a while. With `once`, only those that do so from the start. */
export async function watchSpool(
  source: SpoolSource,
  intake: Intake,
  home: string,
  once: boolean,
): Promise<void> {
  const { channel, tally, signal } = intake
  const settleMs = source.settleSeconds * 1000
  let seen = new Map<string, number>()
  for (let look = 1; !signal.aborted; look++) {
    const startedAt = performance.now()
    const files = await spoolFiles(source, home).catch((error) => {
      if (look === 1) throw error
      tally.warn(`The folder cannot be listed just now. ${toFailure(error).message}`)
      return []
    })
    const listedAt = performance.now()
    const fresh = files.filter(({ path, stamp }) => channel.note<Taken>('taken', path)?.stamp !== stamp)
    const before = seen
    seen = new Map()
    for (const file of fresh) {
      const key = file.stamp + file.path
      const since = before.get(key) ?? listedAt
      seen.set(key, since)
      if (startedAt - since >= settleMs) {
        if (await intake.room(file.size)) await take(file, source, intake)
      } else if (once && look > 1)
        tally.say({ level: 'info', message: `${file.name} is still changing, so it waits for the next run.` })
    }
    if (once && (look > 1 || fresh.length === 0)) return
    // A large folder is listed less often. A timer may fire a little early.
    await pause(once ? settleMs + 10 : Math.max(LOOK_EVERY_MS, 10 * (listedAt - startedAt)), signal)
  }
}

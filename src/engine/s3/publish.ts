import { existsSync } from 'node:fs'
import { stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { DeleteObjectCommand } from '@aws-sdk/client-s3'
import type { SaveTarget, TextFile } from '../../contract/desktop.ts'
import { SluiceError, toFailure } from '../../contract/errors.ts'
import { objectUrl } from '../../contract/feeds/bucket.ts'
import { alreadyExists } from '../export/destination.ts'
import { sourceInTheWay } from '../export/source-guard.ts'
import { atOnce } from '../jobs/at-once.ts'
import type { Meter } from '../jobs/meter.ts'
import type { ScratchFolders } from '../workspace/scratch.ts'
import type { Workspace } from '../workspace/workspace.ts'
import type { Connection } from './client.ts'
import { splitUrl } from './locations.ts'
import { isThere } from './ranges.ts'
import { type Unseen, upload, type UploadOptions, uploadUnseen } from './upload.ts'

const FILES_AT_ONCE = 4

export interface Publication {
  /** The last goes up only after all others have, since readers start from it. */
  files: { key: string; path: string }[]
  /** The keys that may be replaced. Those that no file replaces are deleted at the end. */
  replaced: Set<string>
  signal?: AbortSignal
  meter?: Meter
}

export function deleteObjects({ client, at, attempt }: Connection, keys: string[]): Promise<void> {
  return atOnce(keys, FILES_AT_ONCE, undefined, async (key) => {
    await attempt('write', key, () => client.send(new DeleteObjectCommand(at(key))))
  })
}

/** After a failure or a cancel, the objects that were added are deleted again. */
export async function publishFiles(
  connection: Connection,
  { files, replaced, signal, meter }: Publication,
): Promise<void> {
  let [total, done] = [0, 0]
  for (const { path } of files) total += (await stat(path)).size
  const onBytes = (bytes: number): void => meter?.advance('Uploading', (done += bytes) / total, bytes, 0)
  const optionsOf = (key: string, stop?: AbortSignal): UploadOptions => ({
    signal: stop,
    mustBeNew: !replaced.has(key),
    onBytes,
  })

  // What is replaced cannot be brought back, so none of it is touched until every new byte has arrived.
  const unseen = new Map<string, Unseen>()
  await using held = new AsyncDisposableStack()
  if (replaced.size > 0 && files.length > 1) {
    await atOnce(files, FILES_AT_ONCE, signal, async ({ key, path }, stop) => {
      unseen.set(key, held.use(await uploadUnseen(connection, key, path, optionsOf(key, stop))))
    })
  }

  const added: string[] = []
  let hasReplaced = false
  async function send({ key, path }: Publication['files'][number], stop?: AbortSignal): Promise<void> {
    await (unseen.get(key)?.show() ?? upload(connection, key, path, optionsOf(key, stop)))
    if (replaced.has(key)) hasReplaced = true
    else added.push(key)
  }
  // Once the first is replaced or the last has arrived, a cancel comes too late.
  const stop = unseen.size > 0 ? undefined : signal
  try {
    await atOnce(files.slice(0, -1), FILES_AT_ONCE, stop, send)
    await send(files.at(-1)!, stop)
  } catch (error) {
    // If the service is gone this fails too, and the first failure says more.
    await deleteObjects(connection, added).catch(() => {})
    if (!hasReplaced) throw error
    const { kind, message } = toFailure(error)
    throw new SluiceError(kind, `${message} Some objects were replaced by then, so old and new are mixed.`, {
      advice: 'Run it again before anything reads them.',
    })
  }
  await deleteObjects(connection, [...replaced.difference(new Set(files.map(({ key }) => key)))])
}

/** Those of the keys that are taken. */
export async function takenAmong(connection: Connection, keys: string[]): Promise<string[]> {
  const taken = new Set<string>()
  await atOnce(keys, FILES_AT_ONCE, undefined, async (key) => {
    if (await isThere(connection, key)) taken.add(key)
  })
  return keys.filter((key) => taken.has(key))
}

export async function publishTexts(
  connection: Connection,
  texts: TextFile[],
  replace: boolean,
  folders: ScratchFolders,
): Promise<void> {
  const taken = await takenAmong(
    connection,
    texts.map(({ name }) => name),
  )
  if (taken.length > 0 && !replace) throw alreadyExists(objectUrl(connection.bucket, taken.at(-1)))
  await folders.within(async (scratch) => {
    const files = texts.map(({ name }, place) => ({ key: name, path: join(scratch, String(place)) }))
    for (const [place, { path }] of files.entries()) await writeFile(path, texts[place].text)
    await publishFiles(connection, { files, replaced: new Set(taken) })
  })
}

/** `path` is an object's URL. */
export async function publishText(
  { stores: { buckets }, scratch }: Workspace,
  { path, replace }: SaveTarget,
  text: string,
): Promise<void> {
  if (existsSync(buckets.copies.pathOf(path))) throw sourceInTheWay(path, 'is')
  const { folder, name } = splitUrl(path)
  using connection = await buckets.connect(buckets.accessTo(folder))
  await publishTexts(connection, [{ name, text }], replace, scratch)
}

import { access, constants, stat } from 'node:fs/promises'
import pLimit from 'p-limit'
import type { Notice } from '../../contract/dataset.ts'
import { SluiceError, toFailure } from '../../contract/errors.ts'
import { DOWNLOAD_DEFAULTS, type DownloadSettings } from '../../contract/feeds/download.ts'
import { failureOf, shownUrl } from '../../contract/feeds/download-names.ts'
import type { FeedPreview } from '../../contract/feeds/feed.ts'
import { byteSize, counted } from '../text/words.ts'
import type { Client } from './client.ts'
import { hasHashes } from './digests.ts'
import { Missing } from './faults.ts'
import { Place } from './place.ts'
import { type FileFailure, type Plan, type WantedFile, withPlan } from './plan.ts'
import { nearestExisting, Room } from './room.ts'
import { type Finding, survey } from './survey.ts'
import { failureNotices } from './tally.ts'
import { askVersion } from './version.ts'

/** Each file of a list costs a request. */
const PREVIEW_FILES = 200
const TESTED_HOSTS = 10
const STATES = {
  new: 'New',
  changed: 'Changed',
  unsure: 'To be compared',
  current: 'Up to date',
  missing: 'Not on the server',
  failed: 'Cannot be fetched',
}
const TEXT = { kind: 'text' } as const
const COLUMNS: FeedPreview['columns'] = [
  { name: 'File', type: TEXT },
  { name: 'Size', type: TEXT },
  { name: 'Bytes', type: { kind: 'integer' } },
  { name: 'State', type: TEXT },
  { name: 'URL', type: TEXT },
]

interface Seen extends Pick<Finding, 'size'> {
  file: WantedFile
  state: keyof typeof STATES
  failure?: FileFailure
}

/** Someone is waiting for the answer, so nothing is tried twice. */
const withQuickPlan: typeof withPlan = (settings, ...rest) => withPlan({ ...settings, retries: 0 }, ...rest)

const sizeOf = (files: { size?: number }[]): number => files.reduce((sum, { size = 0 }) => sum + size, 0)

async function see(settings: DownloadSettings, file: WantedFile, client: Client): Promise<Seen> {
  try {
    const place = new Place(settings.folder, file)
    await place.look()
    return { file, ...(await survey(place, client)) }
  } catch (error) {
    client.signal.throwIfAborted()
    const state = error instanceof Missing ? 'missing' : 'failed'
    const isSkipped = state === 'missing' && settings.skipMissing
    return {
      file,
      state,
      size: file.size,
      failure: isSkipped ? undefined : { ...toFailure(error), name: file.name },
    }
  }
}

function totalNotice(settings: DownloadSettings, seen: Seen[]): Notice {
  const wanted = seen.filter(({ state }) => ['new', 'changed', 'unsure'].includes(state))
  const bytes = sizeOf(wanted)
  const room = new Room(settings)
  try {
    if (wanted.length > 0) room.require(bytes)
  } catch (error) {
    return { level: 'warning', message: toFailure(error).message }
  }
  const size = `${wanted.some(({ size }) => size === undefined) ? 'at least ' : ''}${byteSize(bytes)}`
  const work = wanted.length > 0 ? `${counted(wanted.length, 'file')} to fetch (${size})` : 'Nothing to fetch'
  return { level: 'info', message: `${work}, with ${byteSize(room.free())} free.` }
}

export function previewDownload(settings: DownloadSettings, signal: AbortSignal): Promise<FeedPreview> {
  return withQuickPlan(settings, signal, async ({ files, refused, unfinished }, client) => {
    const shown = files.every(hasHashes) ? files : files.slice(0, PREVIEW_FILES)
    const limit = pLimit(settings.atOnce ?? DOWNLOAD_DEFAULTS.atOnce)
    const seen = await limit.map(shown, (file) => see(settings, file, client))
    const rows = seen
      .slice(0, PREVIEW_FILES)
      .map(({ file, size, state }) => [
        file.name,
        ...(size === undefined ? [null, null] : [byteSize(size), String(size)]),
        STATES[state],
        shownUrl(file.url),
      ])
    const total = totalNotice(settings, seen)
    const cut = `The first ${PREVIEW_FILES} of ${counted(files.length, 'file')} are ${shown === files ? 'listed' : 'listed and counted'}.`
    const notices: Notice[] = [
      total,
      ...(files.length > rows.length ? [{ level: 'info', message: cut } as const] : []),
      ...unfinished.map((message) => ({ level: 'warning', message }) as const),
      ...failureNotices([...refused, ...seen.flatMap(({ failure }) => failure ?? [])]),
    ]
    return { columns: COLUMNS, rows, notices }
  })
}

async function testFolder(settings: DownloadSettings): Promise<string> {
  const existing = nearestExisting(settings.folder)
  if (!(await stat(existing)).isDirectory()) throw new SluiceError('usage', `${existing} is not a folder.`)
  await access(existing, constants.W_OK)
  const state = existing === settings.folder ? 'can be written to' : 'will be made'
  return `${settings.folder} ${state}, with ${byteSize(new Room(settings).free())} free.`
}

async function testHost({ name, url }: WantedFile, client: Client, skipMissing = false): Promise<string> {
  try {
    const { size } = await askVersion(client, url)
    const way = url.protocol === 'https:' ? 'over verified TLS' : 'without TLS'
    return `${url.host} offers ${name}${size === undefined ? '' : ` (${byteSize(size)})`}, ${way}.`
  } catch (error) {
    if (skipMissing && error instanceof Missing) return `${url.host} answers, and does not have ${name}.`
    throw failureOf(name, toFailure(error))
  }
}

function planWords({ files }: Plan): string {
  const size =
    files.length > 0 && files.every(({ size }) => size !== undefined) ? ` (${byteSize(sizeOf(files))})` : ''
  return `The feed names ${counted(files.length, 'file')}${size}.`
}

/** Asks each host about its first file. */
export function testDownload(settings: DownloadSettings, signal: AbortSignal): Promise<string[]> {
  return withQuickPlan(settings, signal, async (plan, client) => {
    const [refused] = plan.refused
    if (refused) throw failureOf(refused.name, refused)
    const lines = [planWords(plan), ...plan.unfinished]
    const byHost = Map.groupBy(plan.files, ({ url }) => url.origin)
    for (const [first] of byHost.values().take(TESTED_HOSTS))
      lines.push(await testHost(first, client, settings.skipMissing))
    return [...lines, await testFolder(settings)]
  })
}

import picomatch from 'picomatch'
import { type Failure, SluiceError, toFailure } from '../../contract/errors.ts'
import {
  DOWNLOAD_LIMITS,
  type DownloadSettings,
  type WikimediaSource,
} from '../../contract/feeds/download.ts'
import { type ListedFile, listedFiles } from '../../contract/feeds/download-list.ts'
import { safeName, webUrl, withoutCollisions } from '../../contract/feeds/download-names.ts'
import { counted, shortened } from '../text/words.ts'
import { Client } from './client.ts'
import { type Entry, fetchManifest, type Manifest, manifestUrl } from './manifest.ts'

/** With what its manifest promises. */
export type WantedFile = ListedFile & Omit<Entry, 'url'>

export interface FileFailure extends Failure {
  name: string
}

export interface Plan {
  files: WantedFile[]
  /** Entries of a manifest that cannot be fetched. */
  refused: FileFailure[]
  /** A sentence for each chosen job that is not done. */
  unfinished: string[]
}

/** Entries start at the root of Wikimedia's server, while a mirror may keep the whole tree in a folder. */
function entryUrl(given: string, manifest: URL): URL {
  const folder = given.slice(0, given.lastIndexOf('/') + 1)
  const isBeside =
    folder.startsWith('/') && folder !== '/' && new URL('.', manifest).pathname.endsWith(folder)
  return webUrl(isBeside ? `./${given.slice(folder.length)}` : given, manifest)
}

function dumpPlan({ jobs, only }: WikimediaSource, manifest: Manifest, client: Client): Plan {
  const plan: Plan = { files: [], refused: [], unfinished: [] }
  const isWanted = only ? picomatch(only, { dot: true }) : () => true
  for (const chosen of new Set(jobs)) {
    const job = manifest.jobs.get(chosen)
    if (!job)
      throw new SluiceError('not-found', `This dump has no job named ${chosen}.`, {
        advice: `It has ${shortened([...manifest.jobs.keys()].sort().join(', '), 1500)}.`,
      })
    if (job.status !== 'done') {
      plan.unfinished.push(
        `The job ${chosen} is not done (${shortened(job.status, 30)}), so none of its files is fetched.`,
      )
      continue
    }
    for (const [name, { url: given, ...promised }] of Object.entries(job.files)) {
      if (!isWanted(name)) continue
      try {
        if (!given) throw new SluiceError('not-found', 'The manifest gives no URL for it.')
        const url = entryUrl(given, manifest.url)
        client.hosts.requireAllowed(manifest.url, url, 'The manifest leads')
        plan.files.push({ name: safeName([name]), url, ...promised })
      } catch (error) {
        plan.refused.push({ ...toFailure(error), name: shortened(name.replace(/\p{Cc}/gu, '?'), 200) })
      }
    }
  }
  const advice = 'Choose fewer jobs, or narrow them by name.'
  const count = plan.files.length + plan.refused.length
  if (count > DOWNLOAD_LIMITS.files)
    throw new SluiceError(
      'limit',
      `These jobs are over the limit of ${counted(DOWNLOAD_LIMITS.files, 'file')}.`,
      { advice },
    )
  if (count + plan.unfinished.length === 0)
    throw new SluiceError('not-found', `These jobs have no file${only ? ` that matches ${only}` : ''}.`)
  return { ...plan, files: withoutCollisions(plan.files, advice) }
}

/** Works out which files are meant, and lends a client that reaches only the hosts that the settings name. */
export async function withPlan<Result>(
  settings: DownloadSettings,
  signal: AbortSignal,
  work: (plan: Plan, client: Client) => Promise<Result>,
): Promise<Result> {
  const { source } = settings
  const files = source.from === 'list' ? listedFiles(source.urls) : []
  const named = source.from === 'list' ? files.map(({ url }) => url) : [manifestUrl(source.url)]
  const client = new Client(named, settings, signal)
  try {
    const plan =
      source.from === 'list'
        ? { files, refused: [], unfinished: [] }
        : dumpPlan(source, await fetchManifest(client, named[0]), client)
    return await work(plan, client)
  } finally {
    client.close()
  }
}

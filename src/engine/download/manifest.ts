import * as z from 'zod'
import { SluiceError, toFailure } from '../../contract/errors.ts'
import type { DownloadAccess, DumpJob } from '../../contract/feeds/download.ts'
import { failureOf, shownUrl, webUrl } from '../../contract/feeds/download-names.ts'
import { byteSize } from '../text/words.ts'
import { bodyOf, Client } from './client.ts'
import { statusFault } from './faults.ts'

const FILE_NAME = 'dumpstatus.json'
/** Wikidata's is under 1 MB. */
const MAX_BYTES = 32_000_000
const ADVICE = `Give the URL of a dated dump, which ends like /simplewiki/20240801/${FILE_NAME}.`

const digest = (length: number) =>
  z
    .string()
    .regex(new RegExp(`^[\\da-f]{${length}}$`, 'i'))
    .toLowerCase()
    .optional()

export interface Entry {
  url?: string
  size?: number
  md5?: string
  sha1?: string
}

export interface Manifest {
  /** After any redirects. */
  url: URL
  jobs: Map<string, { status: string; files: Record<string, Entry> }>
}

// A job that has not run may list no files, or files of which nothing is known.
const entry = z.object({
  url: z.string().optional(),
  size: z.int().min(0).optional(),
  md5: digest(32),
  sha1: digest(40),
})
const job = z.object({ status: z.string(), files: z.record(z.string(), entry).default({}) })
const schema = z.object({ jobs: z.record(z.string(), job) })

export function manifestUrl(given: string): URL {
  const url = webUrl(given.trim())
  if (!url.pathname.endsWith('.json')) url.pathname = url.pathname.replace(/\/?$/, `/${FILE_NAME}`)
  return url
}

function parsed(text: string): Manifest['jobs'] {
  let json: unknown
  try {
    json = JSON.parse(text)
  } catch {
    throw new SluiceError('damaged', 'It is not JSON.', { advice: ADVICE })
  }
  const { data, error } = schema.safeParse(json)
  if (data) return new Map(Object.entries(data.jobs))
  const place = error.issues[0].path.join('.') || 'its start'
  throw new SluiceError('damaged', `It is not as a ${FILE_NAME} should be, at ${place}.`, { advice: ADVICE })
}

async function fetchOnce(client: Client, url: URL): Promise<Manifest> {
  const answer = await client.ask('GET', url)
  if (answer.response.statusCode !== 200) throw statusFault(answer.response.destroy(), answer.url)
  const chunks: Buffer[] = []
  let length = 0
  for await (const chunk of bodyOf(answer)) {
    if ((length += chunk.length) > MAX_BYTES)
      throw new SluiceError('limit', `It is over the limit of ${byteSize(MAX_BYTES)}.`, { advice: ADVICE })
    chunks.push(chunk)
  }
  return { url: answer.url, jobs: parsed(Buffer.concat(chunks).toString()) }
}

export async function fetchManifest(client: Client, url: URL): Promise<Manifest> {
  try {
    return await client.persist(() => fetchOnce(client, url))
  } catch (error) {
    throw failureOf(shownUrl(url), toFailure(error))
  }
}

export async function dumpJobs(given: string, access: DownloadAccess): Promise<DumpJob[]> {
  const url = manifestUrl(given)
  const client = new Client([url], { ...access, retries: 0 }, new AbortController().signal)
  const { jobs } = await fetchManifest(client, url).finally(() => client.close())
  return [...jobs]
    .map(([name, { status, files }]) => {
      const ready = status === 'done' ? Object.values(files) : []
      const bytes = ready.reduce((sum, { size = 0 }) => sum + size, 0)
      return { name, status, files: ready.length, bytes, example: Object.keys(files).at(0) }
    })
    .sort((a, b) => (a.name < b.name ? -1 : 1))
}

import type { IncomingMessage } from 'node:http'
import type { Client } from './client.ts'
import { isPassing, statusFault } from './faults.ts'

/** What a server tells of a file, by which a later answer is known to be of the same one. */
export interface Version {
  size?: number
  etag?: string
  modified?: string
}

/** Of a 206 answer. */
export function rangeOf({ headers }: IncomingMessage): { start?: number; total?: number } {
  const [, start, total] = /^bytes (\d+)-\d+\/(?:(\d+)|\*)$/.exec(headers['content-range'] ?? '') ?? []
  return { start: numberOf(start), total: numberOf(total) }
}

const numberOf = (text?: string): number | undefined => (text === undefined ? undefined : Number(text))

export function versionOf(response: IncomingMessage): Version {
  const { etag, date = '', 'last-modified': modified, 'content-length': length } = response.headers
  // A file that was changed in this very second may change again under the same date.
  const isSettled = Date.parse(date) > Date.parse(modified ?? '')
  return {
    size: response.statusCode === 206 ? rangeOf(response).total : numberOf(length),
    etag,
    modified: isSettled ? modified : undefined,
  }
}

/** Undefined if the server gives nothing to tell by. */
export function isSameVersion(one: Version, other: Version): boolean | undefined {
  const told = (['size', 'etag', 'modified'] as const).filter(
    (key) => one[key] !== undefined && other[key] !== undefined,
  )
  if (told.some((key) => one[key] !== other[key])) return false
  return told.some((key) => key !== 'size') || undefined
}

/** For If-Range, which takes no weak tag. */
export const validatorOf = ({ etag, modified }: Version): string | undefined =>
  etag && !etag.startsWith('W/') ? etag : modified

/** Asks about a file without fetching it. */
export async function askVersion(client: Client, file: URL): Promise<Version> {
  const head = await client.ask('HEAD', file)
  head.response.resume()
  if (head.response.statusCode === 200) return versionOf(head.response)
  if (isPassing(head.response)) throw statusFault(head.response, head.url)
  // Signed URLs and many scripts answer only to GET.
  const { url, response } = await client.ask('GET', file, { range: 'bytes=0-0' })
  response.destroy()
  if (response.statusCode === 416) return { size: 0 }
  if (response.statusCode === 200 || response.statusCode === 206) return versionOf(response)
  throw statusFault(response, url)
}

import type { Client } from './client.ts'
import { brokenPromise, hasHashes } from './digests.ts'
import type { Place } from './place.ts'
import { askVersion, isSameVersion } from './version.ts'

export interface Finding {
  /** What is `unsure` is there, and only its bytes can tell whether it is current. */
  state: 'new' | 'changed' | 'unsure' | 'current'
  size?: number
}

/** Finds what a file needs, without reading, writing or fetching it. Fails if it cannot be had. */
export async function survey(place: Place, client: Client): Promise<Finding> {
  const { file, found, receipt } = place
  const version = hasHashes(file) ? {} : await client.persist(() => askVersion(client, file.url))
  const size = file.size ?? version.size
  if (!found) return { state: 'new', size }
  if (!receipt) {
    if (size !== undefined && size !== found.size && !place.mayBeEarlier) throw place.inTheWay()
    return { state: 'unsure', size }
  }
  const isSame = hasHashes(file)
    ? !brokenPromise(file, receipt.sums)
    : isSameVersion(receipt.version, version)
  return { state: isSame ? 'current' : isSame === false ? 'changed' : 'unsure', size }
}

/** As `survey`, but it first reads a file that lies there, where that can save fetching it. */
export async function surveyClosely(place: Place, client: Client): Promise<Finding> {
  const { file, found, receipt } = place
  const mayMatch = hasHashes(file) && (file.size ?? found?.size) === found?.size
  if (found && !receipt && (mayMatch || place.mayBeEarlier)) {
    const sums = await place.read(client.signal)
    if (mayMatch && !brokenPromise(file, sums)) await place.accept(sums, {})
    if (!place.receipt && hasHashes(file)) throw place.inTheWay()
  }
  return survey(place, client)
}

import { stat } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'

/** The steps of a drive's clock: FAT's, if a time has no fraction of a second, and else that of a system's tick. */
const [COARSE_MS, FINE_MS] = [2000, 20]

export interface Fingerprint {
  size: number
  /** Differs if the file has changed. */
  stamp: string
}

export function joinFingerprints(parts: Fingerprint[]): Fingerprint {
  return {
    size: parts.reduce((sum, { size }) => sum + size, 0),
    stamp: parts.map(({ stamp }) => stamp).join(' '),
  }
}

export async function fingerprintOf(path: string): Promise<Fingerprint> {
  // Unpackers and `cp -p` restore the modification time, but cannot restore the change time.
  const { size, mtimeNs, ctimeNs } = await stat(path, { bigint: true })
  return { size: Number(size), stamp: `${size}:${mtimeNs}:${ctimeNs}` }
}

/** A file that is written again within one step of its drive's clock keeps its stamp. After this, none can. */
export async function outwaitClock(parts: Fingerprint[]): Promise<void> {
  const now = Date.now()
  const left = parts.reduce((most, { stamp }) => {
    const changedAt = Number(stamp.split(':')[2].slice(0, -6))
    const step = stamp.endsWith('000000000') ? COARSE_MS : FINE_MS
    // A time far ahead comes from another computer's clock, and says nothing.
    return Math.abs(now - changedAt) < step ? Math.max(most, changedAt + step - now) : most
  }, 0)
  if (left > 0) await sleep(left)
}

import { stat } from 'node:fs/promises'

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

import { stat } from 'node:fs/promises'

export interface Fingerprint {
  size: number
  /** Differs if the file has changed. */
  stamp: string
}

export async function fingerprintOf(path: string): Promise<Fingerprint> {
  // Unpackers and `cp -p` restore the modification time, but cannot restore the change time.
  const { size, mtimeNs, ctimeNs } = await stat(path, { bigint: true })
  return { size: Number(size), stamp: `${size}:${mtimeNs}:${ctimeNs}` }
}

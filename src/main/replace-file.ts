import { renameSync, writeFileSync } from 'node:fs'

/** A crash leaves the old content or the new, and never a part. */
export function replaceFile(path: string, content: string | Buffer, mode?: number): void {
  writeFileSync(`${path}.new`, content, { mode, flush: true })
  renameSync(`${path}.new`, path)
}

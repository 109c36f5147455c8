import { renameSync, writeFileSync } from 'node:fs'

/** Another process may read it at any moment. */
export function writeJson(path: string, value: unknown): void {
  const staged = `${path}-${crypto.randomUUID()}`
  writeFileSync(staged, JSON.stringify(value))
  renameSync(staged, path)
}

import { createHash } from 'node:crypto'
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

export const ENGINE_SOURCES = ['src/contract', 'src/engine']

/** Names a checkout's engine, the same on every platform. Executors run no other than the desktop's. */
export function engineIdOf(root: string): string {
  const { version, dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
  const patterns = ENGINE_SOURCES.map((folder) => `${folder}/**/*.ts`)
  const files = globSync(patterns, { cwd: root }).map((file) => file.replaceAll('\\', '/'))
  const hash = createHash('sha256').update(JSON.stringify(dependencies))
  for (const file of files.sort())
    hash.update(file + readFileSync(join(root, file), 'utf8').replaceAll('\r', ''))
  return `${version}-${hash.digest('hex').slice(0, 10)}`
}

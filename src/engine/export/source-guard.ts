import { realpath, stat } from 'node:fs/promises'
import { dirname } from 'node:path'
import { SluiceError } from '../../contract/errors.ts'
import type { Source } from '../../contract/recipe.ts'

/** Fails if an existing path is a source, by whatever name, or a folder that holds one. */
export type SourceGuard = (path: string) => Promise<void>

async function identityOf(path: string): Promise<string> {
  const { dev, ino } = await stat(path, { bigint: true })
  return `${dev}:${ino}`
}

async function identitiesOf(sources: Source[]): Promise<Set<string>> {
  const paths = new Set<string>()
  for (const source of sources) {
    let path = await realpath(source.path).catch(() => null)
    for (; path !== null && !paths.has(path); path = dirname(path)) paths.add(path)
  }
  return new Set(await Promise.all([...paths].map(identityOf)))
}

export const sourceInTheWay = (path: string, relation: 'is' | 'holds'): SluiceError =>
  new SluiceError('usage', `${path} ${relation} the source, which is never written to.`, {
    advice: 'Choose another name.',
  })

/** The sources are looked at once, and only if there is a path to ask about. */
export function sourceGuard(sources: Source[]): SourceGuard {
  let identities: Promise<Set<string>> | undefined
  return async (path) => {
    if (!(await (identities ??= identitiesOf(sources))).has(await identityOf(path))) return
    throw sourceInTheWay(path, (await stat(path)).isDirectory() ? 'holds' : 'is')
  }
}

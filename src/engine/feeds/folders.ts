import { hash } from 'node:crypto'
import { join } from 'node:path'

export interface FeedFolders {
  root: string
  state: string
  data: string
  runs: string
}

export function feedFolders(home: string, id: string): FeedFolders {
  const root = join(home, 'feeds', id)
  return { root, state: join(root, 'state'), data: join(root, 'data'), runs: join(root, 'runs') }
}

/** For a feed that has no id of its own. */
export const feedIdOf = (identity: unknown): string => hash('sha256', JSON.stringify(identity)).slice(0, 32)

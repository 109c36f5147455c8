import { join } from 'node:path'
import { jsonDigest } from '../text/digest.ts'

export interface FeedFolders {
  root: string
  state: string
  data: string
  runs: string
  /** The saved feed, as a recipe for the system's scheduler. */
  recipe: string
}

export function feedFolders(home: string, id: string): FeedFolders {
  const root = join(home, 'feeds', id)
  const [state, data, runs, recipe] = ['state', 'data', 'runs', 'recipe.json'].map((name) => join(root, name))
  return { root, state, data, runs, recipe }
}

/** For a feed that has no id of its own. */
export const feedIdOf = (identity: unknown): string => jsonDigest(identity)

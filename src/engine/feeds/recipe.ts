import { realpath } from 'node:fs/promises'
import { basename, dirname, isAbsolute, resolve } from 'node:path'
import * as z from 'zod'
import { SluiceError } from '../../contract/errors.ts'
import type { OpenedFeed } from '../../contract/feeds/api.ts'
import type { Feed, FeedSettings } from '../../contract/feeds/feed.ts'
import { exactly, keyOf, text } from '../recipes/checks.ts'
import { readRecipeContent, recipeFileText } from '../recipes/file.ts'
import { withPortablePaths } from '../recipes/paths.ts'
import { validated } from '../recipes/validate.ts'
import { feedIdOf } from './folders.ts'
import { kindOf, KINDS } from './kinds.ts'
import { timesAfter } from './schedule.ts'

type Outline = Omit<Feed, 'settings'> & { settings: Pick<FeedSettings, 'kind'> }

const outline = exactly<Outline>({
  // It names a folder.
  id: text.regex(/^[a-z\d-]{1,64}$/, 'must be up to 64 small letters, digits and hyphens'),
  name: text.trim().regex(/^\P{Cc}{1,200}$/u, 'must be one line of up to 200 characters'),
  schedule: text.optional(),
  settings: z.looseObject({ kind: keyOf(KINDS) }),
})

/** `about` starts the message of a failure. */
async function validFeed(given: unknown, about: string): Promise<Feed> {
  const { settings, ...rest } = validated(outline, given, about)
  if (rest.schedule !== undefined) timesAfter(rest.schedule, Date.now())
  return { ...rest, settings: validated((await kindOf(settings)).schema, settings, about) }
}

const withPaths = async (feed: Feed, change: (path: string) => string): Promise<Feed> => ({
  ...feed,
  settings: (await kindOf(feed.settings)).withPaths(feed.settings, change),
})

/** A feed from the window, where a relative path has no folder to start from. */
export async function finishedFeed({ id, name, schedule, settings }: Feed): Promise<Feed> {
  return withPaths(await validFeed({ id, name, schedule, settings }, 'The feed is not ready'), (path) => {
    if (isAbsolute(path)) return path
    throw new SluiceError('usage', `“${path}” is not a full path.`, {
      advice: 'Give it from the root of its drive.',
    })
  })
}

/** For a recipe that stays where it is. */
export const feedRecipeText = (feed: Feed): string => recipeFileText({ feed }, 'The feed')

export async function portableFeedRecipeText(feed: Feed, recipePath: string): Promise<string> {
  const portable = (path: string): string =>
    withPortablePaths({ source: { path } }, dirname(recipePath)).source.path
  return feedRecipeText(await withPaths(feed, portable))
}

/** Null for a recipe that is not a feed's. One without an id has its state by where it lies. */
export async function readFeedRecipe(given: string): Promise<OpenedFeed | null> {
  const path = resolve(given)
  const content = await readRecipeContent(path)
  if (!('feed' in content)) return null
  const about = `In ${path}`
  const own = validated(z.strictObject({ feed: z.looseObject({}) }), content, about).feed
  const defaults = {
    id: feedIdOf(await realpath(path)),
    name: basename(path).replace(/(\.recipe)?\.json$/i, ''),
  }
  const feed = await withPaths(await validFeed({ ...defaults, ...own }, about), (each) =>
    resolve(dirname(path), each),
  )
  return { path, feed, reach: (await kindOf(feed.settings)).reach(feed.settings) }
}

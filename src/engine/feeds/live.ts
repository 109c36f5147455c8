import { mkdir, rename, rm, writeFile } from 'node:fs/promises'
import { isDeepStrictEqual } from 'node:util'
import pLimit from 'p-limit'
import { SluiceError } from '../../contract/errors.ts'
import type { FeedsApi } from '../../contract/feeds/api.ts'
import { type Feed, type FeedStatus, isCollector, type SavedFeed } from '../../contract/feeds/feed.ts'
import { saveFile } from '../export/save-file.ts'
import type { FeedsHost } from './api.ts'
import type { FeedFolders } from './folders.ts'
import { runsOf } from './history.ts'
import { kindOf } from './kinds.ts'
import { createLauncher } from './launcher.ts'
import { withFeedLock } from './lock.ts'
import { feedRecipeText, finishedFeed, portableFeedRecipeText, readFeedRecipe } from './recipe.ts'
import { FeedRunner, nextDue } from './runner.ts'
import { timesAfter } from './schedule.ts'
import { schedulerLines, sluiceCommand } from './scheduler-lines.ts'
import { secretVariable } from './secrets.ts'
import { forgetTable, tableOf } from './table.ts'

/** Looking at the clock and the disk this often also covers sleep, a changed clock, and runs by other processes. */
const LOOK_EVERY_MS = 1000
const TIMES_SHOWN = 3

export interface LiveFeeds {
  api: FeedsApi
  close(): Promise<void>
}

const endsOf = (feeds: FeedStatus[]): string =>
  feeds.flatMap(({ lastRun }) => (lastRun && lastRun.state !== 'running' ? lastRun.endedAt : [])).join()

async function keepRecipe({ root, recipe }: FeedFolders, feed: Feed): Promise<void> {
  await mkdir(root, { recursive: true, mode: 0o700 })
  await writeFile(`${recipe}.new`, feedRecipeText(feed), { flush: true })
  await rename(`${recipe}.new`, recipe)
}

/** The feeds behind the window. It starts those that are due, and tells of every change. */
export function createLiveFeeds(
  { services, vault, tables, changed }: FeedsHost,
  saved: SavedFeed[],
): LiveFeeds {
  const { workspace } = services
  const launcher = createLauncher(services, vault)
  const runners = new Map<string, FeedRunner>()
  const statuses = (): FeedStatus[] => [...runners.values()].map((runner) => runner.status())
  const inTurn = pLimit(1)
  let told: FeedStatus[] = []

  function tell(): void {
    try {
      const now = statuses()
      if (isDeepStrictEqual(now, told)) return
      // A run may have filled a store.
      if (endsOf(now) !== endsOf(told)) services.announce().catch(console.warn)
      changed((told = now))
    } catch (error) {
      // `feeds` gives the window the same failure.
      console.warn(error)
    }
  }

  function look(): void {
    for (const runner of runners.values()) runner.runIfDue().catch(console.warn)
    tell()
  }

  function runnerOf(id: string): FeedRunner {
    const runner = runners.get(id)
    if (!runner) throw new SluiceError('not-found', 'This feed is no longer in the workspace.')
    return runner
  }

  async function save(
    given: Feed,
    { isPaused }: { isPaused?: boolean } = {},
  ): Promise<FeedRunner | undefined> {
    const feed = await finishedFeed(given)
    const runner =
      runners.get(feed.id) ?? new FeedRunner({ ...feed, dueAt: nextDue(feed) }, services, launcher, tell)
    const before = runner.feed
    await keepRecipe(runner.folders, feed)
    await runner.update({
      schedule: undefined,
      ...feed,
      ...(isPaused !== undefined && { isPaused }),
      ...(feed.schedule !== before.schedule && { dueAt: nextDue(feed) }),
    })
    runners.set(feed.id, runner)
    const isOutdated = before.isOn && JSON.stringify(before.settings) !== JSON.stringify(feed.settings)
    return isOutdated ? runner : undefined
  }

  async function remove(id: string): Promise<void> {
    const runner = runnerOf(id)
    const { root, state, data, runs, recipe } = runner.folders
    await runner.update({ isOn: false, isPaused: true })
    await runner.endJob()
    await withFeedLock(runner.folders, async () => {
      await forgetTable(tables, data)
      for (const path of [recipe, data, state, runs]) await rm(path, { recursive: true, force: true })
      runners.delete(id)
      await runner.close()
      await workspace.documents.removeDocuments('feed', [id])
    })
    await rm(root, { recursive: true, force: true })
  }

  const api: FeedsApi = {
    feeds: async () => statuses(),
    async saveFeed(feed, options) {
      const outdated = await inTurn(save, feed, options)
      await outdated?.endJob()
      look()
    },
    async pauseFeed(id, isPaused) {
      const runner = runnerOf(id)
      await runner.update({ isPaused, dueAt: nextDue(runner.feed) })
      if (isPaused && isCollector(runner.feed)) await runner.endJob()
      look()
    },
    removeFeed: (id) => inTurn(remove, id).finally(tell),
    runFeed: async (id) => runnerOf(id).run(),
    async stopFeed(id) {
      const runner = runnerOf(id)
      await runner.update({ isOn: false, dueAt: nextDue(runner.feed) })
      await runner.endJob()
      tell()
    },
    feedRuns: async (id) => runsOf(runnerOf(id).folders),
    feedTable: async (id) => tableOf(tables, runnerOf(id).folders.data, runnerOf(id).feed.name),
    feedReach: async (settings) => (await kindOf(settings)).reach(settings),
    testFeed: async (feed) => launcher.attempt('test', await finishedFeed(feed)),
    previewFeed: async (feed) => launcher.attempt('preview', await finishedFeed(feed)),
    scheduleTimes: async (schedule) => timesAfter(schedule, Date.now(), TIMES_SHOWN),
    async schedulerLines(id) {
      const { feed, folders } = runnerOf(id)
      if (!feed.schedule) throw new SluiceError('usage', `${feed.name} has no schedule.`)
      const words = [
        'run',
        folders.recipe,
        '--workspace',
        workspace.stores.home,
        ...(isCollector(feed) ? ['--once'] : []),
      ]
      const { secrets } = await api.feedReach(feed.settings)
      return {
        ...schedulerLines(feed.name, feed.schedule, [...sluiceCommand(), ...words]),
        variables: secrets.map(({ name, label }) => ({ name: secretVariable(name), label })),
      }
    },
    saveFeedRecipe: async (target, feed) =>
      saveFile(workspace, target, {
        text: await portableFeedRecipeText(await finishedFeed(feed), target.path),
      }),
    readFeedRecipe,
  }

  for (const feed of saved) runners.set(feed.id, new FeedRunner(feed, services, launcher, tell))
  const timer = setInterval(look, LOOK_EVERY_MS).unref()
  look()

  async function close(): Promise<void> {
    clearInterval(timer)
    await Promise.all([...runners.values()].map((runner) => runner.close()))
  }
  return { api, close }
}

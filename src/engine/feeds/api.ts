import type { Store } from '../../contract/catalog.ts'
import type { FeedsApi } from '../../contract/feeds/api.ts'
import type { FeedStatus } from '../../contract/feeds/feed.ts'
import type { Vault } from '../../contract/feeds/secrets.ts'
import type { Services } from '../services.ts'
import { feedFolders } from './folders.ts'
import type { LiveFeeds } from './live.ts'
import type { TableApi } from './table.ts'

export interface FeedsHost {
  services: Services
  vault: Vault
  tables: TableApi
  changed(feeds: FeedStatus[]): void
}

interface Feeds extends LiveFeeds {
  /** The store of a feed's parts goes by the feed's name, and not by its folder's. */
  named(stores: Store[]): Promise<Store[]>
}

/** Loads the rest only once there is a feed, or the window asks for more than their list. */
export function createFeeds(host: FeedsHost): Feeds {
  const { documents, stores } = host.services.workspace
  const atStart = documents.documents('feed')
  let loaded: Promise<LiveFeeds> | undefined
  const live = (): Promise<LiveFeeds> =>
    (loaded ??= import('./live.ts').then(async ({ createLiveFeeds }) => createLiveFeeds(host, await atStart)))
  const started = atStart.then((saved) => void (saved.length > 0 && live().catch(console.warn)))
  const lazy = <Name extends keyof FeedsApi>(name: Name): FeedsApi[Name] =>
    (async (...args: unknown[]) => Reflect.apply((await live()).api[name], undefined, args)) as FeedsApi[Name]

  return {
    api: {
      feeds: () => started.then(async () => (await loaded)?.api.feeds() ?? []),
      saveFeed: lazy('saveFeed'),
      pauseFeed: lazy('pauseFeed'),
      removeFeed: lazy('removeFeed'),
      runFeed: lazy('runFeed'),
      stopFeed: lazy('stopFeed'),
      feedRuns: lazy('feedRuns'),
      feedTable: lazy('feedTable'),
      feedReach: lazy('feedReach'),
      testFeed: lazy('testFeed'),
      previewFeed: lazy('previewFeed'),
      scheduleTimes: lazy('scheduleTimes'),
      schedulerLines: lazy('schedulerLines'),
      saveFeedRecipe: lazy('saveFeedRecipe'),
      readFeedRecipe: async (path) => (await import('./recipe.ts')).readFeedRecipe(path),
    },
    async named(all) {
      const feeds = await documents.documents('feed')
      const names = new Map(feeds.map(({ id, name }) => [feedFolders(stores.home, id).data, name]))
      return all.map((store) => ({ ...store, name: names.get(store.path) ?? store.name }))
    },
    close: () => started.then(async () => (await loaded)?.close()),
  }
}

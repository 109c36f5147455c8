import { existsSync } from 'node:fs'
import type { CollectApi } from '../../contract/feeds/collect.ts'
import { feedFolders } from '../feeds/folders.ts'
import type { Services } from '../services.ts'
import type { Channel } from './channel.ts'

export function createCollectApi({ workspace }: Services): CollectApi {
  /** A feed that has never run has no channel. */
  async function withChannel<Result>(
    id: string,
    work: (channel: Channel) => Result,
  ): Promise<Result | undefined> {
    const { state } = feedFolders(workspace.stores.home, id)
    if (!existsSync(state)) return undefined
    using channel = new (await import('./channel.ts')).Channel(state)
    return work(channel)
  }
  return {
    collectorChannel: (feedId) => withChannel(feedId, (channel) => channel.state()),
    collectorRetry: (feedId) => withChannel(feedId, (channel) => channel.retry()),
    collectorDiscard: (feedId) => withChannel(feedId, (channel) => channel.discard()),
  }
}

import type { CollectApi } from '../../contract/feeds/collect.ts'
import { feedFolders } from '../feeds/folders.ts'
import type { Services } from '../services.ts'
import type { Channel } from './channel.ts'

export function createCollectApi({ workspace }: Services): CollectApi {
  async function withChannel<Result>(feedId: string, work: (channel: Channel) => Result): Promise<Result> {
    using channel = new (await import('./channel.ts')).Channel(feedFolders(workspace.home, feedId).state)
    return work(channel)
  }
  return {
    collectorChannel: (feedId) => withChannel(feedId, (channel) => channel.state()),
    collectorRetry: (feedId) => withChannel(feedId, (channel) => channel.retry()),
    collectorDiscard: (feedId) => withChannel(feedId, (channel) => channel.discard()),
  }
}

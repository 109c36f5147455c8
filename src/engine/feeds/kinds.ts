import type { FeedSettings } from '../../contract/feeds/feed.ts'
import type { FeedKind } from './kind.ts'

export const KINDS: { [Settings in FeedSettings as Settings['kind']]: () => Promise<FeedKind<Settings>> } = {
  import: async () => (await import('../databases/import/kind.ts')).importKind,
  collect: async () => (await import('../collect/kind.ts')).collectKind,
  download: async () => (await import('../download/kind.ts')).downloadKind,
  deliver: async () => (await import('../databases/load/kind.ts')).deliverKind,
}

export const kindOf = ({ kind }: Pick<FeedSettings, 'kind'>): Promise<FeedKind<FeedSettings>> => KINDS[kind]()

import type { CollectSettings } from '../../contract/feeds/collect.ts'
import type { FeedKind } from '../feeds/kind.ts'

export const collectKind = {} as FeedKind<CollectSettings>

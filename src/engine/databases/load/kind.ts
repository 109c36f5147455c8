import type { DeliverSettings } from '../../../contract/feeds/deliver.ts'
import type { FeedKind } from '../../feeds/kind.ts'

export const deliverKind = {} as FeedKind<DeliverSettings>

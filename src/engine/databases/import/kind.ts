import type { ImportSettings } from '../../../contract/feeds/import.ts'
import type { FeedKind } from '../../feeds/kind.ts'

export const importKind = {} as FeedKind<ImportSettings>

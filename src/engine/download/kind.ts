import type { DownloadSettings } from '../../contract/feeds/download.ts'
import type { FeedKind } from '../feeds/kind.ts'

export const downloadKind = {} as FeedKind<DownloadSettings>

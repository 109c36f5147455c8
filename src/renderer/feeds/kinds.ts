import { CloudDownload, DatabaseArrowDown, DatabaseArrowUp, Inbox } from '@lucide/vue'
import { type Component, defineAsyncComponent } from 'vue'
import { newCollectSettings } from '../../contract/feeds/collect.ts'
import { newDeliverSettings } from '../../contract/feeds/deliver.ts'
import { newDownloadSettings } from '../../contract/feeds/download.ts'
import type { FeedSettings } from '../../contract/feeds/feed.ts'
import { newImportSettings } from '../../contract/feeds/import.ts'

interface ShownKind {
  label: string
  description: string
  icon: Component
  form: Component
  /** Its form shows what the saved feed keeps, and takes the prop `feedId`. */
  showsState?: boolean
  create(): FeedSettings
}

export const KINDS: Record<FeedSettings['kind'], ShownKind> = {
  import: {
    label: 'Database import',
    description: 'A table or a query, whole or only its new rows, with exact types.',
    icon: DatabaseArrowDown,
    form: defineAsyncComponent(() => import('./import/ImportForm.vue')),
    create: newImportSettings,
  },
  collect: {
    label: 'Collector',
    description: 'Arriving files, a growing log, or events by HTTP, TCP or syslog.',
    icon: Inbox,
    form: defineAsyncComponent(() => import('./collect/CollectForm.vue')),
    showsState: true,
    create: newCollectSettings,
  },
  download: {
    label: 'Download',
    description: 'A list or range of URLs, or a Wikimedia dump, resumed and checked.',
    icon: CloudDownload,
    form: defineAsyncComponent(() => import('./download/DownloadForm.vue')),
    create: newDownloadSettings,
  },
  deliver: {
    label: 'Export to a database',
    description: 'Creates a table and loads it in bulk, whole or not at all.',
    icon: DatabaseArrowUp,
    form: defineAsyncComponent(() => import('./deliver/DeliverForm.vue')),
    create: newDeliverSettings,
  },
}

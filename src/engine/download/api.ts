import type { DownloadApi } from '../../contract/feeds/download.ts'
import type { Services } from '../services.ts'

export const createDownloadApi: (services: Services) => DownloadApi = () => ({
  downloadJobs: async (url, access) => (await import('./manifest.ts')).dumpJobs(url, access),
})

import type { DownloadApi } from '../../contract/feeds/download.ts'
import type { Services } from '../services.ts'

export const createDownloadApi: (services: Services) => DownloadApi = () => ({})

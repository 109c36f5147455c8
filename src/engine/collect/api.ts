import type { CollectApi } from '../../contract/feeds/collect.ts'
import type { Services } from '../services.ts'

export const createCollectApi: (services: Services) => CollectApi = () => ({})

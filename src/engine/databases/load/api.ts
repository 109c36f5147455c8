import type { DeliverApi } from '../../../contract/feeds/deliver.ts'
import type { Services } from '../../services.ts'

export const createDeliverApi: (services: Services) => DeliverApi = () => ({})

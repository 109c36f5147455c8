import type { ImportApi } from '../../../contract/feeds/import.ts'
import type { Services } from '../../services.ts'

export const createImportApi: (services: Services) => ImportApi = () => ({})

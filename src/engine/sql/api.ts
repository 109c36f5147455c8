import type { SqlApi } from '../../contract/sql.ts'
import type { Services } from '../services.ts'

export const createSql: (services: Services) => SqlApi & { close(): Promise<void> } = () => ({
  close: async () => {},
})

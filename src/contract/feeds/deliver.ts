import type { TableRef } from '../steps.ts'
import { newServer, type Server, type TableName } from './server.ts'

export const IF_EXISTS = { refuse: 'Refuse', replace: 'Replace it', append: 'Append to it' } as const

export interface DeliverSettings {
  kind: 'deliver'
  from: TableRef
  server: Server
  table: TableName
  ifExists: keyof typeof IF_EXISTS
  /** Of a new table in ClickHouse. */
  sortKey?: string[]
  /** A new table gets the smallest types that hold its values, and NOT NULL where none is missing. */
  narrow?: boolean
}

export const newDeliverSettings = (): DeliverSettings => ({
  kind: 'deliver',
  from: { source: { path: '' } },
  server: newServer(),
  table: { name: '' },
  ifExists: 'refuse',
})

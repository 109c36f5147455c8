import type { FormatChoice } from '../recipe.ts'
import type { Bucket } from './bucket.ts'
import type { Server, TableName } from './server.ts'

/** Where a feed's rows go. */
export type Sink =
  /** Parquet parts in a folder of the workspace, which open as one table. */
  | { to: 'dataset' }
  | ({ to: 'folder'; path: string } & FormatChoice)
  | ({ to: 's3'; bucket: Bucket } & FormatChoice)
  | { to: 'table'; server: Server; table: TableName }

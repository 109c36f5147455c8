import type { Server } from './feeds/server.ts'

/** A Spark Thrift Server, whose `url` is `spark://USER@HOST:PORT`, and the storage that both sides reach. */
export interface Cluster extends Server {
  /** A folder that has the same path on every machine, or `s3://BUCKET/PREFIX`. Sluice keeps its tables below it. */
  storage: string
}

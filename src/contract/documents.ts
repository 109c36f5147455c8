import type { Analysis } from './analysis.ts'
import type { SavedCluster } from './cluster.ts'
import type { Failure } from './errors.ts'
import type { SavedFeed } from './feeds/feed.ts'
import type { FlightsSettings } from './flights.ts'
import type { UnfinishedJob } from './jobs.ts'
import type { PastQuery, SavedQuery, TableName } from './sql.ts'

/** What the user makes in the window, and the workspace keeps. */
interface Documents {
  analysis: Analysis
  query: SavedQuery
  'past-query': PastQuery
  'table-name': TableName
  feed: SavedFeed
  flights: FlightsSettings
  cluster: SavedCluster
  'unfinished-job': UnfinishedJob
}

export interface DocumentsApi {
  /** Oldest first. */
  documents<Kind extends keyof Documents>(kind: Kind): Promise<Documents[Kind][]>
  /** Names those from a newer release, which `documents` leaves out and nothing may change. */
  refusedDocuments(): Promise<Failure[]>
  /** Replaces the one with the same `id`. */
  saveDocument<Kind extends keyof Documents>(kind: Kind, document: Documents[Kind]): Promise<void>
  removeDocuments(kind: keyof Documents, ids: string[]): Promise<void>
}

import type { Preview } from '../../contract/dataset.ts'
import type { Failure } from '../../contract/errors.ts'
import type { ComparisonRequest } from '../../contract/format-comparison.ts'
import type { Progress } from '../../contract/jobs.ts'
import type { ReadOptions, Recipe } from '../../contract/recipe.ts'
import type { Query } from '../../contract/sql.ts'
import type { ClusterAccess } from '../cluster/ingest/access.ts'
import type { Resuming } from '../export/convert.ts'
import type { FeedJob } from '../feeds/job.ts'
import type { Secrets } from '../feeds/kind.ts'
import type { Input, StoredTable } from '../ingest/table.ts'
import type { RecipeRun } from '../recipes/run.ts'

/** Plain data, which hosts pass on without looking inside. */
export type JobSpec =
  | {
      kind: 'ingest'
      sources: Input[]
      donors?: string[]
      cluster?: ClusterAccess
      options: ReadOptions
      folder: string
      keepIn: string
    }
  /** `inputs` holds the stored table of each source that the query reads, by the source's JSON. */
  | {
      kind: 'query'
      query: Query
      inputs: Record<string, StoredTable>
      options: ReadOptions
      folder: string
      secrets?: Secrets
      limit?: number
    }
  | {
      kind: 'convert'
      recipe: Recipe
      table?: StoredTable
      folder: string
      resuming: Resuming
      cluster?: ClusterAccess
    }
  | ({ kind: 'recipe' } & RecipeRun)
  | ({ kind: 'feed' } & FeedJob)
  | { kind: 'compare'; table: StoredTable; request: ComparisonRequest; folder: string }

export type JobMessage =
  { preview: Preview } | { progress: Progress } | { result: unknown } | { failure: Failure }

interface JobProcess {
  kill(): void
  /** Aborts the signal that `serveJob` was given. */
  stop(): void
  /** Resolves, with the cause in words, once the process is gone and all its messages are delivered. */
  exited: Promise<string>
}

/** Starts a process that calls `serveJob(spec, post, signal)`. The engine kills it after its last message. */
export type SpawnJob = (spec: JobSpec, onMessage: (message: JobMessage) => void) => JobProcess

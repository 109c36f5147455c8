import type { CatalogApi, Store } from './catalog.ts'
import type { ChartsApi } from './charts.ts'
import type { ChecksApi } from './checks.ts'
import type { ClusterApi } from './cluster.ts'
import type { ConversionApi } from './conversion.ts'
import type { Dataset, Member } from './dataset.ts'
import type { SaveTarget } from './desktop.ts'
import type { DocumentsApi } from './documents.ts'
import type { Dump } from './dumps.ts'
import type { FeedsApi } from './feeds/api.ts'
import type { S3Api } from './feeds/bucket.ts'
import type { CollectApi } from './feeds/collect.ts'
import type { DownloadApi } from './feeds/download.ts'
import type { FeedStatus } from './feeds/feed.ts'
import type { ImportApi } from './feeds/import.ts'
import type { SecretsApi } from './feeds/secrets.ts'
import type { InspectApi } from './inspect.ts'
import type { Job } from './jobs.ts'
import type { RecipesApi } from './recipe-file.ts'
import type { ReadOptions, Source } from './recipe.ts'
import type { RegressionApi } from './regression.ts'
import type { SqlApi } from './sql.ts'
import type { SiteReport, SiteRequest } from './stack-exchange.ts'
import type { StepsApi } from './steps.ts'
import type { ColumnProfile, RowsRequest, View } from './view.ts'
import type { WikiReport, WikiScope } from './wiki.ts'

/** What there is to open at a path. */
export type Contents =
  | { kind: 'table'; source: Source }
  /** An archive of several members, or a folder of files. */
  | { kind: 'archive' | 'folder'; members: (Member & { source: Source })[] }

export interface Sample {
  id: string
  title: string
  description: string
}

export interface WorkspaceUsage {
  path: string
  bytes: number
  freeBytes: number
  /** Of `bytes`: what interrupted reads had finished. */
  keptBytes: number
}

/** The engine, as the window sees it. Every call rejects with a `SluiceError`. */
export interface Api
  extends
    CatalogApi,
    ChartsApi,
    ChecksApi,
    ClusterApi,
    ConversionApi,
    DocumentsApi,
    CollectApi,
    DownloadApi,
    FeedsApi,
    ImportApi,
    InspectApi,
    RecipesApi,
    RegressionApi,
    S3Api,
    SecretsApi,
    SqlApi,
    StepsApi {
  contents(path: string): Promise<Contents>
  /** The known dumps among files and folders, and those of the paths that hold anything else but index files. */
  dumps(paths: string[]): Promise<{ dumps: Dump[]; others: string[] }>
  /**
   * Gives the stored dataset at once, with no job, if the source is unchanged. Otherwise starts reading it
   * with the options last used. Passing `options` replaces those; the old dataset stays until the job is done.
   * A category's store is rescanned first, and its options are the category's settings.
   */
  open(source: Source, options?: ReadOptions): Promise<{ datasetId: string; job: Job | null }>
  /** Last opened first. */
  datasets(): Promise<Dataset[]>
  renameColumn(datasetId: string, sourceName: string, name: string): Promise<void>
  /** Frees the datasets' space in the workspace. Sources are never touched. */
  removeDatasets(datasetIds: string[]): Promise<void>
  /** Removes what interrupted reads had finished, so that they would start from their first file. */
  discardKeptWork(): Promise<void>
  workspaceUsage(): Promise<WorkspaceUsage>

  count(view: View, lane?: string): Promise<number>
  /**
   * An Arrow IPC stream. Field 0 is each row's position in the dataset, from 0, as Float64; after steps it is only an id. The requested
   * columns follow as nullable Utf8, each value in its text form: every digit of a number, `YYYY-MM-DD`,
   * `YYYY-MM-DD HH:MM:SS[.fraction]` (with `+00` for an instant), and JSON for lists and nested values.
   */
  rows(request: RowsRequest): Promise<Uint8Array>
  /** Of the view's rows. Profiles of a whole dataset are stored, so only the first call can be slow. */
  profile(view: View, column: string, lane?: string): Promise<ColumnProfile>

  /** The first call for a dataset prepares its facts, which takes longer. Those are stored with it. */
  siteReport<Part extends keyof SiteReport>(
    request: SiteRequest,
    part: Part,
    lane?: string,
  ): Promise<SiteReport[Part]>
  wikiReport(datasetId: string, scope: WikiScope, lane?: string): Promise<WikiReport>
  /** Makes a new folder of files with plain names. It appears by rename, and fails as `exists` if it is there. */
  saveFolder(path: string, files: { name: string; text: string }[]): Promise<void>
  /** Text is written as UTF-8, and bytes are given in base 64. It appears by rename, and never replaces a source. */
  saveFile(target: SaveTarget, content: { text: string } | { base64: string }): Promise<void>

  jobs(): Promise<Job[]>
  /** Resolves once the job's process has ended and its files are gone. */
  cancel(jobId: string): Promise<void>

  samples(): Promise<Sample[]>
  /** Generates the sample in the workspace and gives its path. */
  createSample(id: string): Promise<string>
}

/** What the engine tells the window unasked. */
export interface Events {
  jobChanged(job: Job): void
  /** Sent before the `jobChanged` that marks an ingest as done. */
  datasetsChanged(datasets: Dataset[]): void
  /** Also sent when a scan starts and ends. */
  storesChanged(stores: Store[]): void
  /** Also for runs by other processes, and about once a second while counts go up. */
  feedsChanged(feeds: FeedStatus[]): void
}

/** Each is a URL, which may hold ranges such as `{1987..2008}`, and after a space perhaps the name to save it as. */
export interface ListSource {
  from: 'list'
  urls: string[]
}

export interface WikimediaSource {
  from: 'wikimedia'
  /** Of a `dumpstatus.json`, or of the folder that holds it. */
  url: string
  jobs: string[]
  /** A glob that the files' names must match. */
  only?: string
}

/** What decides which servers are asked, and for how long. */
export interface DownloadAccess {
  /** Where a redirect or a manifest may lead, besides the hosts of the source: `name`, `name:port` or `*.name`. */
  allowedHosts?: string[]
  /** The certificate of the authority to trust, as PEM. */
  caFile?: string
  /** How often in a row a file is tried again without getting further. */
  retries?: number
  /** How long a server may be silent. */
  stallSeconds?: number
}

export interface DownloadSettings extends DownloadAccess {
  kind: 'download'
  source: ListSource | WikimediaSource
  /** Becomes a store. */
  folder: string
  atOnce?: number
  /** A file that the server does not have is no failure, as for the days to come of a range. */
  skipMissing?: boolean
  /** Of the folder's drive. */
  keepFreeGB?: number
}

export const DOWNLOAD_DEFAULTS = { atOnce: 2, retries: 5, stallSeconds: 60, keepFreeGB: 0.5 } as const
export const DOWNLOAD_LIMITS = { files: 10_000, atOnce: 16, retries: 100, stallSeconds: 3600 } as const

export const newDownloadSettings = (): DownloadSettings => ({
  kind: 'download',
  source: { from: 'list', urls: [] },
  folder: '',
})

export interface DumpJob {
  name: string
  /** Such as `done`, `in-progress`, `waiting`, `skipped` or `failed`. */
  status: string
  /** Those of a job that is done. */
  files: number
  bytes: number
  /** The name of its first file. */
  example?: string
}

export interface DownloadApi {
  /** Fetches a `dumpstatus.json`. Its jobs come in the order of their names. */
  downloadJobs(url: string, access: DownloadAccess): Promise<DumpJob[]>
}

export interface DownloadSettings {
  kind: 'download'
}

export type DownloadApi = object

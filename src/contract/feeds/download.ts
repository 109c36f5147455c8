export interface DownloadSettings {
  kind: 'download'
}

export const newDownloadSettings = (): DownloadSettings => ({ kind: 'download' })

export type DownloadApi = object

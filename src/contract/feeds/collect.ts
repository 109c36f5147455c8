export interface CollectSettings {
  kind: 'collect'
}

export const newCollectSettings = (): CollectSettings => ({ kind: 'collect' })

export type CollectApi = object

export interface CollectSettings {
  kind: 'collect'
}

export type CollectApi = object

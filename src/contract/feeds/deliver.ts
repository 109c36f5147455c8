export interface DeliverSettings {
  kind: 'deliver'
}

export type DeliverApi = object

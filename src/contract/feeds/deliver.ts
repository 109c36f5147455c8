export interface DeliverSettings {
  kind: 'deliver'
}

export const newDeliverSettings = (): DeliverSettings => ({ kind: 'deliver' })

export type DeliverApi = object

export interface ImportSettings {
  kind: 'import'
}

export type ImportApi = object

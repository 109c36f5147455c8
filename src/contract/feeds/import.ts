export interface ImportSettings {
  kind: 'import'
}

export const newImportSettings = (): ImportSettings => ({ kind: 'import' })

export type ImportApi = object

export interface SavedQuery {
  id: string
}

export interface PastQuery {
  id: string
}

export type SqlApi = object

/** The name that SQL knows a dataset or an analysis by, whose `id` it has. */
export interface TableName {
  id: string
  name: string
}

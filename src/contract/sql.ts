export interface SavedQuery {
  id: string
}

export interface PastQuery {
  id: string
}

export type SqlApi = object

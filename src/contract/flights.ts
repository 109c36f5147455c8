import type { Column } from './columns.ts'

export interface FlightsSettings {
  /** The dataset's. */
  id: string
}

export const isFlights = (columns: Column[]): boolean => columns.some(({ name }) => name === 'CRSDepTime')

import type { Period } from './period.ts'

export const QUANTILES = { p50: 0.5, p90: 0.9, p99: 0.99, p999: 0.999, p9999: 0.9999 } as const
export type Quantile = keyof typeof QUANTILES

export const RANKINGS = { minutes: 'Minutes', share: 'Share' } as const

/** Some flights, by their codes. All that is set must hold, and `airport` may be either end. */
export interface FlightChoice {
  origin?: string
  dest?: string
  airport?: string
  carrier?: string
}

/** Both ends are included. Each is a year, a month or a day: `2001`, `2001-09` or `2001-09-11`. */
export interface DaySpan {
  from: string
  to: string
}

/** The source names of a plane table's columns. */
export interface PlaneColumns {
  tail: string
  built: string
}

export interface FlightsOptions {
  period: Period | null
  /** The report is about these flights. */
  only: FlightChoice
  /** These get a card for their traffic, whatever `only` is. */
  followed: FlightChoice
  /** Tail numbers that are no planes, besides the empty one. With `*` or `?` one is a pattern, in any letter case. */
  placeholders: string[]
  /** What the best time to fly is judged by. */
  quantile: Quantile
  /** What airports and routes are ranked by, of the delay that they pass on. */
  ranking: keyof typeof RANKINGS
  /** Chosen from the data if null. */
  compared: [DaySpan, DaySpan] | null
}

export interface FlightsSettings extends FlightsOptions {
  /** The dataset's. */
  id: string
  planes: (PlaneColumns & { datasetId: string }) | null
}

export const FIRST_OPTIONS: FlightsOptions = {
  period: null,
  only: {},
  followed: { origin: 'JFK', dest: 'SFO' },
  // The files of 2001 and 2002 spell UNKNOW with bytes that every encoding reads differently.
  placeholders: ['NA', '0', '000000', 'UNKNOW', '*NKNO*'],
  quantile: 'p90',
  ranking: 'minutes',
  compared: null,
}

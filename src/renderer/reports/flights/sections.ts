import type { FlightsOptions } from '../../../contract/flights.ts'
import type { CardName } from '../../../contract/flights/report.ts'

export interface FlightsSection {
  title: string
  /** The settings that its cards are made from, besides `only`. A change of another leaves their queries running. */
  uses: (keyof FlightsOptions | 'planes')[]
  /** With their widths, out of twelve. */
  cards: Partial<Record<CardName, number>>
}

/** Those that take longest come last. */
export const SECTIONS: FlightsSection[] = [
  { title: 'Overview', uses: ['period'], cards: { overview: 12 } },
  {
    title: 'Best time to fly',
    uses: ['period', 'quantile'],
    cards: { byHour: 12, byWeekday: 12, byMonth: 12 },
  },
  {
    title: 'Traffic',
    uses: ['period', 'followed'],
    cards: { traffic: 6, followed: 6, busiestRoutes: 4, busiestAirports: 4, busiestCarriers: 4 },
  },
  {
    title: 'Causes',
    uses: ['period'],
    cards: { cancellations: 4, cancellationsOverTime: 8, delayCauses: 4, weatherOverTime: 8 },
  },
  { title: 'Two periods', uses: ['compared'], cards: { comparison: 6, comparisonByDay: 6 } },
  {
    title: 'Older planes',
    uses: ['period', 'planes', 'placeholders'],
    cards: { ageMatches: 5, delayByAge: 7, ageModel: 6, ageAndYearModel: 6 },
  },
  {
    title: 'Knock-on delay',
    uses: ['period', 'placeholders', 'ranking'],
    cards: { knockOn: 12, passedOnByAirport: 6, passedOnByRoute: 6 },
  },
]

export const cardsOf = ({ cards }: FlightsSection): [CardName, number][] =>
  Object.entries(cards) as [CardName, number][]

import type { FlightsOptions } from '../flights.ts'
import { ageMatches, ageModel, delayByAge } from './ages.ts'
import { bestTime } from './best-times.ts'
import type { Inquiry, Made } from './card.ts'
import { cancellations, cancellationsOverTime, delayCauses, weatherOverTime } from './causes.ts'
import { DATE_FIELDS, type Field, fieldProblem } from './columns.ts'
import { comparison, comparisonByDay } from './comparison.ts'
import { CAUSE_FIELDS } from './days.ts'
import { knockOn, passedOn, TURN_FIELDS } from './knock-on.ts'
import { fieldsOf } from './steps.ts'
import { busiest, overview, traffic } from './traffic.ts'
import { choiceName } from './words.ts'

interface Plan {
  title: string
  /** Besides the date, and the fields that the flights are chosen by. */
  needs: Field[]
  make(inquiry: Inquiry): Promise<Made>
}

const AGED: Field[] = ['TailNum', 'ArrDelay']

const plan = (title: string, needs: Field[], make: Plan['make']): Plan => ({ title, needs, make })

/** By their keys in the JSON, in the order in which they are shown. */
const PLANS = {
  overview: plan('Overview', [], overview),
  byHour: plan('By scheduled hour', ['CRSDepTime', 'DepDelay'], (inquiry) => bestTime(inquiry, 'Hour')),
  byWeekday: plan('By weekday', ['DayOfWeek', 'DepDelay'], (inquiry) => bestTime(inquiry, 'Weekday')),
  byMonth: plan('By month', ['DepDelay'], (inquiry) => bestTime(inquiry, 'Month')),
  traffic: plan('Flights over time', [], (inquiry) => traffic(inquiry, inquiry.only)),
  followed: plan('All flights', [], (inquiry) => traffic(inquiry, inquiry.followed)),
  busiestRoutes: plan('Busiest routes', ['Origin', 'Dest'], (inquiry) => busiest(inquiry, 'Route')),
  busiestAirports: plan('Busiest airports', ['Origin'], (inquiry) => busiest(inquiry, 'Airport')),
  busiestCarriers: plan('Busiest carriers', ['UniqueCarrier'], (inquiry) => busiest(inquiry, 'Carrier')),
  cancellations: plan('Cancellations by cause', ['Cancelled'], cancellations),
  cancellationsOverTime: plan('Cancellations over time', ['Cancelled'], cancellationsOverTime),
  delayCauses: plan('Delay by cause', CAUSE_FIELDS, delayCauses),
  weatherOverTime: plan('The weather’s share over time', CAUSE_FIELDS, weatherOverTime),
  comparison: plan('Two periods compared', [], comparison),
  comparisonByDay: plan('Late arrivals in each period', ['ArrDelay'], comparisonByDay),
  ageMatches: plan('Flights matched', ['TailNum'], ageMatches),
  delayByAge: plan('Arrival delay by age', AGED, delayByAge),
  ageModel: plan('ArrDelay ~ age', AGED, (inquiry) => ageModel(inquiry, false)),
  ageAndYearModel: plan('ArrDelay ~ age + Year', AGED, (inquiry) => ageModel(inquiry, true)),
  knockOn: plan('From an arrival to the next departure', TURN_FIELDS, knockOn),
  passedOnByAirport: plan('Airports that pass delay on', TURN_FIELDS, (inquiry) =>
    passedOn(inquiry, 'Airport'),
  ),
  passedOnByRoute: plan('Routes that pass delay on', TURN_FIELDS, (inquiry) => passedOn(inquiry, 'Route')),
}
export type CardName = keyof typeof PLANS

export const CARD_NAMES = Object.keys(PLANS) as CardName[]
/** These look beyond the report's period or its flights. */
const UNSCOPED: CardName[] = ['overview', 'followed', 'comparison', 'comparisonByDay']

export const cardTitle = (name: CardName, { followed }: FlightsOptions): string =>
  (name === 'followed' && choiceName(followed)) || PLANS[name].title

export async function makeCard(name: CardName, inquiry: Inquiry): Promise<Made> {
  const { needs, make } = PLANS[name]
  const choice = name === 'followed' ? inquiry.followed : inquiry.only
  const problem = [...DATE_FIELDS, ...fieldsOf(choice), ...needs]
    .map((field) => fieldProblem(inquiry.columns, field))
    .find(Boolean)
  if (problem) return problem
  const whole = UNSCOPED.includes(name) ? undefined : await overview(inquiry)
  return typeof whole === 'string' ? whole : make(inquiry)
}

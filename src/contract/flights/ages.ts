import { counted, formatCount, formatShare } from '../count-words.ts'
import type { Regression } from '../regression.ts'
import type { Step, TableRef } from '../steps.ts'
import { count, highest, type Inquiry, type Made, read, text, total } from './card.ts'
import {
  atLeast,
  compute,
  FLIGHTS,
  group,
  inScope,
  keep,
  present,
  sum,
  withoutPlaceholders,
} from './steps.ts'
import { minutes } from './words.ts'

/** An earlier year, such as 0000, is a placeholder. */
const FIRST_FLIGHT = 1903
const FEWEST_ARRIVALS = 30
const LOWER_BOUND =
  'Age counts from the year in which a tail number first appears in the data, so it is a lower bound.'

/** In the order in which they are tested. */
const MATCHES = {
  noTailNumber: ['No tail number, or a placeholder', 'TailNum IS NULL'],
  notListed: ['Not in the plane table', 'Listings IS NULL'],
  noBuildYear: ['Year built unknown', 'Built IS NULL'],
  builtAfterFlight: ['Built after the flight', 'Built > Year'],
  noYear: ['Flight without a year', 'Year IS NULL'],
  matched: ['Age known', 'true'],
} as const
type Match = keyof typeof MATCHES

type Matches = Record<Match, number> & {
  ageFrom: 'plane table' | 'first appearance'
  isLowerBound: boolean
  flights: number
  share: number
}

/** One row for each tail number. One that is listed with two years may have been two planes, and has no year. */
function buildYears({ table, tail, built }: NonNullable<Inquiry['planes']>): TableRef {
  const names = [
    { column: tail, name: 'TailNum' },
    { column: built, name: 'Built' },
  ]
  const steps: Step[] = [
    { kind: 'choose', columns: [tail, built] },
    { kind: 'rename', names },
    compute('Built', `CASE WHEN TRY_CAST(Built AS INTEGER) >= ${FIRST_FLIGHT} THEN Built::INTEGER END`),
    group(
      ['TailNum'],
      { of: 'count', name: 'Listings' },
      { of: 'min', column: 'Built', name: 'Built' },
      { of: 'max', column: 'Built', name: 'Latest' },
    ),
    compute('Built', 'CASE WHEN Built = Latest THEN Built END'),
  ]
  return { ...table, steps: [...(table.steps ?? []), ...steps] }
}

/** The flights in scope, with `age` in years. A first appearance may lie outside the scope. */
function aged(inquiry: Inquiry): Step[] {
  const { planes, placeholders } = inquiry
  const on = [{ left: 'TailNum', right: 'TailNum' }]
  const dating: Step = planes
    ? { kind: 'join', table: buildYears(planes), how: 'left', on, columns: ['Listings', 'Built'] }
    : {
        kind: 'group',
        by: ['TailNum'],
        measures: [{ of: 'min', column: 'Year', name: 'FirstSeen' }],
        keepRows: true,
      }
  return [
    ...inScope(inquiry, ['Year', 'TailNum', 'ArrDelay'], [withoutPlaceholders(placeholders), dating]),
    compute(
      'age',
      planes
        ? 'CASE WHEN Built <= Year THEN Year - Built END'
        : 'CASE WHEN TailNum IS NOT NULL THEN Year - FirstSeen END',
    ),
  ]
}

const matchesOf = ({ planes }: Inquiry): Match[] =>
  planes ? (Object.keys(MATCHES) as Match[]) : ['noTailNumber', 'noYear', 'matched']

function byMatchAndAge(inquiry: Inquiry): Step[] {
  const cases = matchesOf(inquiry).map((match) => `WHEN ${MATCHES[match][1]} THEN '${MATCHES[match][0]}'`)
  return [
    ...aged(inquiry),
    compute('Match', `CASE ${cases.join(' ')} END`),
    group(
      ['Match', 'age'],
      FLIGHTS,
      { of: 'count', column: 'ArrDelay', name: 'Arrivals' },
      { of: 'mean', column: 'ArrDelay', name: 'MeanArrDelay' },
    ),
  ]
}

export async function ageMatches(inquiry: Inquiry): Promise<Made<Matches>> {
  const steps = [...byMatchAndAge(inquiry), group(['Match'], sum('Flights'))]
  const rows = await read(inquiry, steps, { match: text('Match'), flights: count('Flights') })
  const counts = Object.fromEntries(
    Object.entries(MATCHES).map(([key, [label]]) => [
      key,
      rows.find(({ match }) => match === label)?.flights ?? 0,
    ]),
  ) as Record<Match, number>
  const flights = total(rows, 'flights')
  const { planes } = inquiry
  return {
    figures: {
      ageFrom: planes ? 'plane table' : 'first appearance',
      isLowerBound: !planes,
      flights,
      ...counts,
      share: counts.matched / flights,
    },
    steps,
    takeaway: `${formatShare(counts.matched, flights)} of the flights are matched to a plane’s ${planes ? 'year of building' : 'first appearance'}.`,
    table: {
      headings: ['Plane', 'Flights', 'Share'],
      rows: matchesOf(inquiry)
        .filter((match) => match !== 'noYear' || counts.noYear > 0)
        .toReversed()
        .map((match) => ({
          label: MATCHES[match][0],
          size: counts[match],
          cells: [formatCount(counts[match]), formatShare(counts[match], flights)],
        })),
    },
    note: planes
      ? 'A year of 0000, one that is no number, and two different years for one tail number are unknown.'
      : LOWER_BOUND,
  }
}

interface Age {
  age: number
  arrivals: number
  meanArrDelay: number
}

/** Or why ages cannot be compared. */
async function agesOf(inquiry: Inquiry): Promise<{ steps: Step[]; ages: Age[] } | string> {
  const steps = [...byMatchAndAge(inquiry), keep(present('age'), atLeast('Arrivals', 1))]
  const ages = await read(inquiry, steps, {
    age: count('age'),
    arrivals: count('Arrivals'),
    meanArrDelay: count('MeanArrDelay'),
  })
  if (ages.length > 1) return { steps, ages }
  if (ages.length === 0) return 'No flight has both an arrival delay and a plane of known age.'
  return inquiry.planes
    ? 'All these planes are of one age.'
    : 'By first appearance all these planes are of one age. Give a plane table, or flights of several years.'
}

/** Splits the arrivals as evenly as whole years allow, and sets the halves against each other. */
function halvesOf(ages: Age[]): string {
  const halves = ages.slice(1).map((_, at) => [ages.slice(0, at + 1), ages.slice(at + 1)])
  const [young, old] = highest(halves, (parts) => Math.min(...parts.map((part) => total(part, 'arrivals'))))
  const mean = (part: Age[]): string =>
    minutes(part.reduce((all, each) => all + each.arrivals * each.meanArrDelay, 0) / total(part, 'arrivals'))
  return `The mean arrival delay is ${mean(young)} under an age of ${counted(old[0].age, 'year')}, and ${mean(old)} from then on.`
}

export async function delayByAge(inquiry: Inquiry): Promise<Made<Age[]>> {
  const found = await agesOf(inquiry)
  if (typeof found === 'string') return found
  const label = inquiry.planes ? 'Age in years' : 'Years since first appearance (a lower bound on age)'
  const card = { figures: found.ages, steps: found.steps, takeaway: halvesOf(found.ages) }
  if (found.ages.filter(({ arrivals }) => arrivals >= FEWEST_ARRIVALS).length < 2)
    return { ...card, note: `No two ages have ${FEWEST_ARRIVALS} arrivals each, which is too few to draw.` }
  return {
    ...card,
    steps: [...found.steps, keep(atLeast('Arrivals', FEWEST_ARRIVALS))],
    chart: {
      kind: 'bar',
      x: { column: 'age', label },
      measure: { of: 'mean', column: 'MeanArrDelay', label: 'Mean arrival delay' },
    },
    note: `Ages with under ${FEWEST_ARRIVALS} arrivals are not drawn. The models use them all.`,
  }
}

function verdict({ terms, collinear }: Regression, holdsYear: boolean, unit: string): string {
  const slope = terms.find(({ name }) => name === 'age')!
  const size = `${Math.abs(slope.estimate).toPrecision(2)} min`
  const year = collinear.find(({ column }) => column === 'Year')
  if (year)
    return `Year is collinear, as ${year.dependsOn.length > 0 ? 'it rises in step with age' : 'all these flights are of one year'}. It is left out, and the slope stays as it was.`
  const lead = holdsYear ? 'With the year held equal, each' : 'Each'
  const effect = `${lead} ${unit} goes with arriving ${size} ${slope.estimate < 0 ? 'earlier' : 'later'}`
  return slope.p !== null && slope.p < 0.05 ? `${effect}.` : `${effect}, which chance alone could explain.`
}

export async function ageModel(inquiry: Inquiry, holdsYear: boolean): Promise<Made<Regression>> {
  const found = await agesOf(inquiry)
  if (typeof found === 'string') return found
  const steps = aged(inquiry)
  const predictors = (holdsYear ? ['age', 'Year'] : ['age']).map((column) => ({ column }))
  const regression = await inquiry.fit(steps, { response: 'ArrDelay', predictors })
  return {
    figures: regression,
    steps,
    regression,
    takeaway: verdict(regression, holdsYear, inquiry.planes ? 'year of age' : 'year since first appearance'),
    note: inquiry.planes
      ? 'Old planes fly other routes for other carriers, so this is no proof of a cause.'
      : LOWER_BOUND,
  }
}

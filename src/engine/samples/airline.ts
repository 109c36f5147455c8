import { Random } from './random.ts'

/** What the synthetic years are made to show. Chances of leaving late add up; minutes are a flight's. */
export const PLANTED = {
  /** By scheduled hour, from midnight: least at 6. */
  lateByHour: Array.from({ length: 24 }, (_, hour) => (hour === 6 ? 0.04 : 0.1 + ((hour + 18) % 24) / 200)),
  /** From Monday: least on Saturday, most on Friday. */
  lateByWeekday: [0.05, 0.04, 0.04, 0.06, 0.13, 0, 0.05],
  /** From January: least in September, most in December. */
  lateByMonth: [0.08, 0.08, 0.07, 0.06, 0.06, 0.1, 0.1, 0.08, 0, 0.06, 0.06, 0.19],
  /** Minutes of arrival delay for each year of a plane's age. */
  ageSlope: 0.3,
  /** The share of an arrival's delay that is added to the plane's next departure. */
  carried: 0.4,
  carriedAt: { ORD: 0.85, EWR: 0.65, SLC: 0.1 } as Record<string, number>,
  /** The share of the departures from JFK that go to SFO. */
  jfkToSfo: 0.25,
  cancelled: 0.02,
  diverted: 0.003,
  /** Of the cancellations, by code. */
  cancelledFor: { A: 0.45, B: 0.3, C: 0.24, D: 0.01 },
  /** Of the minutes of delay that have a cause. */
  weatherShare: 0.06,
  /** The share of flights with a placeholder for a tail number. */
  placeholders: 0.01,
  /** The share of planes whose year of building the plane table does not give. */
  undated: 0.1,
  tailNumbersFrom: 1995,
  causesFrom: { year: 2003, month: 6 },
}

interface Route {
  /** Among the airports. */
  to: number
  /** The columns Origin, Dest and Distance. */
  text: string
  minutes: number
  /** How far the clocks are ahead where it lands, in minutes. */
  shift: number
}

export interface Airport {
  carried: number
  routes: Route[]
}

export interface Plane {
  tail: string
  carrier: string
  built: number
}

const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'
const CARRIERS = 'AA AS B6 CO DL EV F9 FL HA HP MQ NW OH OO UA US WN XE YV'.split(' ')
/** Miles east and north. */
const HUBS: Record<string, [number, number]> = {
  ORD: [1850, 900],
  ATL: [2050, 400],
  JFK: [2580, 850],
  DFW: [1350, 300],
  SFO: [0, 650],
  DEN: [950, 750],
  EWR: [2560, 850],
  LAX: [200, 400],
  SLC: [550, 850],
}
const AIRPORTS = 290
const ROUTES_EACH = 24
const MILES_A_ZONE = 700
const BUILT = { first: 1963, last: 2008, each: 240 }

/** The busiest come first. */
export function airports(seed: number): Airport[] {
  const random = new Random(seed)
  const places = new Map(Object.entries(HUBS))
  while (places.size < AIRPORTS) {
    const code = `X${random.pick(LETTERS)}${random.pick(LETTERS)}`
    places.set(code, [random.below(2600), random.below(1100)])
  }
  const [codes, spots] = [[...places.keys()], [...places.values()]]
  const route = (from: number, to: number): Route => {
    const [[x, y], [toX, toY]] = [spots[from], spots[to]]
    const miles = 30 + Math.round(Math.hypot(toX - x, toY - y))
    return {
      to,
      text: `${codes[from]},${codes[to]},${miles}`,
      minutes: 40 + Math.round(miles / 9),
      shift: 60 * (Math.floor(toX / MILES_A_ZONE) - Math.floor(x / MILES_A_ZONE)),
    }
  }
  const sfo = codes.indexOf('SFO')
  return codes.map((code, from) => {
    const destination = (place: number): number => {
      if (code === 'JFK' && place < ROUTES_EACH * PLANTED.jfkToSfo) return sfo
      const to = random.rank(AIRPORTS)
      return to === from || (code === 'JFK' && to === sfo) ? destination(place) : to
    }
    return {
      carried: PLANTED.carriedAt[code] ?? PLANTED.carried,
      routes: Array.from({ length: ROUTES_EACH }, (_, place) => route(from, destination(place))),
    }
  })
}

/** Neighbours differ in age, so that a few of them are a fair sample. */
export function planes(seed: number): Plane[] {
  const random = new Random(seed + 1)
  const years = BUILT.last - BUILT.first + 1
  return Array.from({ length: years * BUILT.each }, (_, index) => {
    const carrier = CARRIERS[index % CARRIERS.length]
    const tail = `N${100 + Math.floor(index / CARRIERS.length)}${carrier}`
    return { tail, carrier, built: BUILT.first + random.below(years) }
  })
}

/** The synthetic table of the planes that fly in `flightYear` with the same seed. */
export function planeTable(seed: number): string {
  const random = new Random(seed + 2)
  const lines = planes(seed).map(({ tail, built }) => {
    const year = random.chance(PLANTED.undated) ? random.pick(['0000', 'None', '']) : built
    return `${tail},Corporation,SYNTHETIC,S-${100 + (built % 7) * 100},${year}\n`
  })
  return `tailnum,type,manufacturer,model,year\n${lines.join('')}`
}

import { Random } from './random.ts'

export const HEADER =
  'Year,Month,DayofMonth,DayOfWeek,DepTime,CRSDepTime,ArrTime,CRSArrTime,UniqueCarrier,FlightNum,TailNum,' +
  'ActualElapsedTime,CRSElapsedTime,AirTime,ArrDelay,DepDelay,Origin,Dest,Distance,TaxiIn,TaxiOut,Cancelled,' +
  'CancellationCode,Diverted,CarrierDelay,WeatherDelay,NASDelay,SecurityDelay,LateAircraftDelay\n'
const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'
const DAY = 86_400_000

export function clock(minutes: number): number {
  const ofDay = (minutes + 1440) % 1440
  return Math.floor(ofDay / 60) * 100 + (ofDay % 60)
}

function timetable(random: Random, size: number) {
  const code = (length: number): string => Array.from({ length }, () => random.pick(LETTERS)).join('')
  const airports = Array.from({ length: 290 }, () => ({
    code: code(3),
    x: random.below(2400),
    y: random.below(1100),
  }))
  const carriers = Array.from({ length: 19 }, () => {
    const name = code(2)
    return { name, planes: Array.from({ length: 290 }, () => `N${100 + random.below(900)}${name}`) }
  })
  return Array.from({ length: size }, (_, index) => {
    const from = random.rank(airports.length)
    const origin = airports[from]
    const dest = airports[(from + 1 + random.rank(airports.length - 1)) % airports.length]
    const distance = 60 + Math.round(Math.hypot(origin.x - dest.x, origin.y - dest.y) * 0.7)
    return {
      carrier: carriers[Math.floor((index / size) * carriers.length)],
      number: 1 + random.below(random.chance(0.6) ? 2400 : 7800),
      route: `${origin.code},${dest.code},${distance}`,
      departs: 360 + 5 * random.below(200) + (random.chance(0.25) ? random.below(5) : 0),
      minutes: 38 + Math.round(distance / 8) + random.below(10),
    }
  })
}

/** Endless synthetic flights, with the columns and habits of the Data Expo files. */
export function* flights(seed: number, flightsPerDay = 19_000): Generator<string> {
  const random = new Random(seed)
  const schedule = timetable(random, flightsPerDay)
  yield HEADER
  for (let time = Date.UTC(2004, 0, 1); ; time += DAY) {
    const date = new Date(time)
    const day = `${date.getUTCFullYear()},${date.getUTCMonth() + 1},${date.getUTCDate()},${date.getUTCDay() || 7}`
    for (const { carrier, number, route, departs, minutes } of schedule) {
      const plane = `${carrier.name},${number},${random.pick(carrier.planes)}`
      const [due, dueIn] = [clock(departs), clock(departs + minutes)]
      if (random.chance(0.018)) {
        yield `${day},NA,${due},NA,${dueIn},${plane},NA,${minutes},NA,NA,NA,${route},0,0,1,${random.pick('AABC')},0,0,0,0,0,0\n`
        continue
      }
      const late = random.chance(departs / 2800) ? random.tail(30) : random.below(11) - 8
      const [taxiIn, taxiOut] = [2 + random.tail(4), 7 + random.tail(9)]
      const airTime = minutes - 31 + random.below(18)
      const elapsed = airTime + taxiIn + taxiOut
      const delay = late + elapsed - minutes
      const causes = [0, 0, 0, 0, 0]
      if (delay >= 15) {
        const share = random.below(delay)
        causes[random.pick([0, 0, 0, 0, 4, 4, 4, 4, 1])] = share
        causes[random.chance(0.005) ? 3 : 2] = delay - share
      }
      const times = `${clock(departs + late)},${due},${clock(departs + late + elapsed)},${dueIn}`
      yield `${day},${times},${plane},${elapsed},${minutes},${airTime},${delay},${late},${route},${taxiIn},${taxiOut},0,,0,${causes.join(',')}\n`
    }
  }
}

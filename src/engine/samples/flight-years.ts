import { airports, planes, PLANTED } from './airline.ts'
import { clock, HEADER } from './flights.ts'
import { Random } from './random.ts'

const DAY = 1440
const YEARS_IN_SERVICE = 25
/** No leg is scheduled after two in the morning. */
const LAST_DEPARTURE = DAY + 120
const PLACEHOLDERS = ['', '0', '000000', 'UNKNOW', 'äNKNOæ']
const CANCELLATION_CODES = Object.entries(PLANTED.cancelledFor)
  .map(([code, share]) => code.repeat(Math.round(share * 100)))
  .join('')
const NO_CAUSES = 'NA,NA,NA,NA,NA'

/** As in the real files, midnight is 2400 of the day that it ends. */
const time = (minutes: number): number => clock(minutes) || 2400

/** The real files start in October 1987. */
function calendar(year: number) {
  const days = []
  const date = new Date(Date.UTC(year, year === 1987 ? 9 : 0, 1))
  for (; date.getUTCFullYear() === year; date.setUTCDate(date.getUTCDate() + 1)) {
    const [month, weekday] = [date.getUTCMonth() + 1, date.getUTCDay() || 7]
    days.push({
      text: `${year},${month},${date.getUTCDate()},${weekday}`,
      late: PLANTED.lateByMonth[month - 1] + PLANTED.lateByWeekday[weekday - 1],
      hasCauses: year * 12 + month >= PLANTED.causesFrom.year * 12 + PLANTED.causesFrom.month,
    })
  }
  return days
}

/** The last five columns, which add up to a delay of 15 minutes or more. */
function causes(random: Random, delay: number, carried: number): string {
  if (delay < 15) return '0,0,0,0,0'
  if (random.chance(PLANTED.weatherShare)) return `0,${delay},0,0,0`
  const inherited = Math.min(carried, delay)
  const own = delay - inherited
  if (random.chance(0.005)) return `0,0,0,${own},${inherited}`
  const carrier = random.below(own + 1)
  return `${carrier},0,${own - carrier},0,${inherited}`
}

/**
 * A synthetic Data Expo file, from 1987 to 2008: its header and then `rows` lines. Each plane flies a chain of legs
 * through the day, by local clocks, with the effects of `PLANTED`. Give all years and `planeTable` the same seed.
 */
export function* flightYear(year: number, rows: number, seed: number): Generator<string> {
  const random = new Random(Math.imul(seed, 7919) + year)
  const network = airports(seed)
  const fleet = planes(seed).filter(({ built }) => built <= year && year < built + YEARS_IN_SERVICE)
  const days = calendar(year)
  const hasTails = year >= PLANTED.tailNumbersFrom
  let [written, flown] = [0, 0]
  yield HEADER
  for (let today = 0; today < days.length; today++) {
    const quota = Math.round((rows * (today + 1)) / days.length)
    const last = today + 1 < days.length ? LAST_DEPARTURE : DAY
    while (written < quota) {
      const plane = fleet[flown++ % fleet.length]
      const ageing = PLANTED.ageSlope * (year - plane.built)
      let at = network[random.rank(network.length)]
      let due = 360 + 5 * random.below(random.chance(0.8) ? 30 : 150)
      // The arrival delay is followed with and without ageing, so that carrying it on does not steepen the slope.
      let [inbound, inboundIfNew] = [0, 0]
      while (due <= last && written < quota) {
        const { to, text: route, minutes, shift } = random.pick(at.routes)
        const day = days[due > DAY ? today + 1 : today]
        const dueIn = due + minutes + shift
        const tail = !hasTails
          ? 'NA'
          : random.chance(PLANTED.placeholders)
            ? random.pick(PLACEHOLDERS)
            : plane.tail
        const flight = `${plane.carrier},${1 + ((to * 31 + due) % 2900)},${tail}`
        const noDelay = day.hasCauses ? '0,0,0,0,0' : NO_CAUSES
        written++
        if (random.chance(PLANTED.cancelled)) {
          const code = day.hasCauses ? random.pick(CANCELLATION_CODES) : 'NA'
          yield `${day.text},NA,${time(due)},NA,${time(dueIn)},${flight},NA,${minutes},NA,NA,NA,${route},NA,NA,1,${code},0,${noDelay}\n`
          break
        }
        const isLate = random.chance(day.late + PLANTED.lateByHour[Math.floor(due / 60) % 24])
        const own = isLate ? random.tail(random.chance(0.03) ? 150 : 28) : random.below(9) - 6
        const carried = Math.round(at.carried * Math.max(inbound, 0))
        const late = own + carried
        const left = `${day.text},${time(due + late)},${time(due)}`
        const state = day.hasCauses ? '0,' : '0,NA'
        if (random.chance(PLANTED.diverted)) {
          yield `${left},NA,${time(dueIn)},${flight},NA,${minutes},NA,NA,${late},${route},NA,NA,${state},1,${noDelay}\n`
          break
        }
        inboundIfNew = own + at.carried * Math.max(inboundIfNew, 0) + random.below(21) - 14
        inbound = Math.floor(inboundIfNew + ageing + random.next())
        const elapsed = minutes + inbound - late
        const [taxiIn, taxiOut] = [2 + random.below(6), 6 + random.below(12)]
        const airTime = hasTails ? elapsed - taxiIn - taxiOut : 'NA'
        const taxi = hasTails ? `${taxiIn},${taxiOut}` : 'NA,NA'
        const why = day.hasCauses ? causes(random, inbound, carried) : NO_CAUSES
        yield `${left},${time(dueIn + inbound)},${time(dueIn)},${flight},${elapsed},${minutes},${airTime},${inbound},${late},${route},${taxi},${state},0,${why}\n`
        at = network[to]
        due = 5 * Math.ceil(dueIn / 5) + 30 + 5 * random.below(12)
      }
    }
  }
}

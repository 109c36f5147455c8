import { Cron } from 'croner'
import { SluiceError } from '../../contract/errors.ts'

/** What every cron understands. Croner knows more, but the schedule is also offered as a line for the system's. */
const VALUE = String.raw`(\d+|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)`
const ITEM = String.raw`((\*|${VALUE}-${VALUE})(/\d+)?|${VALUE})`
const FIELD = `${ITEM}(,${ITEM})*`
const FIVE_FIELDS = new RegExp(`^${FIELD}( ${FIELD}){4}$`, 'i')

const unusable = (schedule: string, why: string): SluiceError =>
  new SluiceError('usage', `The schedule “${schedule}” ${why}.`, {
    advice: 'Give the minute, hour, day, month and weekday, such as 30 6 * * 1-5.',
  })

/** Milliseconds since 1970. Fails for a schedule that cannot be used. */
export function timesAfter(schedule: string, after: number, count = 1): number[] {
  if (!FIVE_FIELDS.test(schedule)) throw unusable(schedule, 'is not five fields of cron')
  let times: Date[]
  try {
    times = new Cron(schedule).nextRuns(count, new Date(after))
  } catch {
    throw unusable(schedule, 'has a value that is out of its range')
  }
  if (times.length === 0) throw unusable(schedule, 'names a day that never comes')
  return times.map(Number)
}

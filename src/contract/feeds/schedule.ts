export const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday']
/** Those that divide an hour, so that every gap is the same. */
export const MINUTE_STEPS = [1, 2, 5, 10, 15, 20, 30]
/** Every month has it. */
export const LAST_MONTH_DAY = 28

/** A schedule that has plain words. Fields that its `every` does not use are ignored. */
export interface Rhythm {
  every: 'minutes' | 'hour' | 'day' | 'weekday' | 'week' | 'month'
  step: number
  minute: number
  hour: number
  /** 0 is Sunday. */
  weekday: number
  day: number
}

export const USUAL_RHYTHM: Rhythm = { every: 'day', step: 15, minute: 0, hour: 6, weekday: 1, day: 1 }

export function cronOf({ every, step, minute, hour, weekday, day }: Rhythm): string {
  return {
    minutes: `${step === 1 ? '*' : `*/${step}`} * * * *`,
    hour: `${minute} * * * *`,
    day: `${minute} ${hour} * * *`,
    weekday: `${minute} ${hour} * * 1-5`,
    week: `${minute} ${hour} * * ${weekday}`,
    month: `${minute} ${hour} ${day} * *`,
  }[every]
}

/** Undefined for a schedule that only cron can spell. */
export function rhythmOf(schedule: string): Rhythm | undefined {
  const [minute, hour, day, , weekday] = schedule.split(' ')
  const within = (field: string, most: number, usual: number): number =>
    /^\d+$/.test(field) && Number(field) <= most ? Number(field) : usual
  const fields = {
    step: minute === '*' ? 1 : (MINUTE_STEPS.find((step) => minute === `*/${step}`) ?? USUAL_RHYTHM.step),
    minute: within(minute, 59, USUAL_RHYTHM.minute),
    hour: within(hour, 23, USUAL_RHYTHM.hour),
    weekday: within(weekday, 6, USUAL_RHYTHM.weekday),
    day: within(day, LAST_MONTH_DAY, 0) || USUAL_RHYTHM.day,
  }
  return (['minutes', 'hour', 'day', 'weekday', 'week', 'month'] as const)
    .map((every) => ({ every, ...fields }))
    .find((rhythm) => cronOf(rhythm) === schedule)
}

export const clockTime = ({ hour, minute }: Pick<Rhythm, 'hour' | 'minute'>): string =>
  [hour, minute].map((part) => String(part).padStart(2, '0')).join(':')

export function scheduleWords(schedule: string): string {
  const rhythm = rhythmOf(schedule)
  if (!rhythm) return `By cron: ${schedule}`
  const { every, step, minute, weekday, day } = rhythm
  const at = `at ${clockTime(rhythm)}`
  return {
    minutes: step === 1 ? 'Every minute' : `Every ${step} minutes`,
    hour: minute === 0 ? 'Every hour' : `Every hour at ${minute} past`,
    day: `Every day ${at}`,
    weekday: `Monday to Friday ${at}`,
    week: `Every ${WEEKDAYS[weekday]} ${at}`,
    month: `On day ${day} of every month ${at}`,
  }[every]
}

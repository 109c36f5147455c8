import { FEWEST_QUESTIONS, type Promptness, type Timing } from '../../../contract/stack-exchange.ts'
import { NO_QUESTIONS, promptnessBy } from './promptness.ts'
import type { ScopedSite } from './scoped.ts'

const upTo = (length: number): number[] => Array.from({ length }, (_, index) => index)

function isMostlyFilled(cells: Promptness[]): boolean {
  return cells.filter(({ questions }) => questions >= FEWEST_QUESTIONS).length * 2 >= cells.length
}

export async function timing(site: ScopedSite): Promise<Timing> {
  const slot = site.hourOfWeek()
  async function cells(key: string, length: number): Promise<Promptness[]> {
    const groups = await promptnessBy<number>(site, key, site.questions())
    return upTo(length).map((index) => groups.get(index) ?? NO_QUESTIONS)
  }
  const [week, hours, weekdays] = [
    await cells(slot, 168),
    await cells(`${slot} % 24`, 24),
    await cells(`${slot} // 24`, 7),
  ]
  const answers = await site.ask<{ slot: number; count: number }>(
    `SELECT ${slot} AS slot, count(*) AS count FROM ${site.answers()} GROUP BY 1`,
  )
  const answersBy = (length: number, keyOf: (slot: number) => number): number[] =>
    upTo(length).map((key) =>
      answers.reduce((sum, { slot, count }) => sum + (keyOf(slot) === key ? count : 0), 0),
    )
  return {
    questionsByHour: hours.map(({ questions }) => questions),
    answersByHour: answersBy(24, (slot) => slot % 24),
    questionsByWeekday: weekdays.map(({ questions }) => questions),
    answersByWeekday: answersBy(7, (slot) => Math.floor(slot / 24)),
    promptnessByWeekdayAndHour: upTo(7).map((weekday) => week.slice(weekday * 24, weekday * 24 + 24)),
    promptnessByHour: hours,
    promptnessByWeekday: weekdays,
    grain: isMostlyFilled(week) ? 'weekday-and-hour' : isMostlyFilled(hours) ? 'hour' : 'weekday',
  }
}

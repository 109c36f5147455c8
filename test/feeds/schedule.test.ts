import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { cronOf, rhythmOf, scheduleWords } from '../../src/contract/feeds/schedule.ts'
import { timesAfter } from '../../src/engine/feeds/schedule.ts'
import { schedulerLines, sluiceCommand } from '../../src/engine/feeds/scheduler-lines.ts'

test.each([
  ['* * * * *', 'Every minute'],
  ['*/15 * * * *', 'Every 15 minutes'],
  ['0 * * * *', 'Every hour'],
  ['20 * * * *', 'Every hour at 20 past'],
  ['5 0 * * *', 'Every day at 00:05'],
  ['30 6 * * 1-5', 'Monday to Friday at 06:30'],
  ['0 23 * * 0', 'Every Sunday at 23:00'],
  ['0 6 28 * *', 'On day 28 of every month at 06:00'],
])('%s reads as %s', (cron, words) => {
  expect([scheduleWords(cron), cronOf(rhythmOf(cron))]).toEqual([words, cron])
})

test.each(['*/7 * * * *', '0 6 31 * *', '0 6 1 * 1', '0 6 * 1 *', '0,30 * * * *', '* 6 * * *'])(
  '%s is given no plain words that would misstate it',
  (cron) => expect(scheduleWords(cron)).toBe(`By cron: ${cron}`),
)

test('times are by the local clock, and a day and a weekday add up as in cron', () => {
  const local = (day, hour, minute = 0) => new Date(2027, 0, day, hour, minute).getTime()
  expect(timesAfter('30 6 * * 1-5', local(1, 6, 30), 2)).toEqual([local(4, 6, 30), local(5, 6, 30)])
  expect(timesAfter('0 6 6 * mon', local(1, 0), 3)).toEqual([local(4, 6), local(6, 6), local(11, 6)])
})

test.each([
  ['', 'five fields'],
  ['* * * * * *', 'five fields'],
  ['0 0 L * *', 'five fields'],
  ['* * * * *\n* * * * * echo', 'five fields'],
  ['61 * * * *', 'out of its range'],
  ['*/0 * * * *', 'out of its range'],
  ['0 0 30 2 *', 'never comes'],
])('%j is refused', (cron, why) => expect(() => timesAfter(cron, Date.now())).toThrow(why))

/** As crontab(5) says: a bare `%` ends the command, and `\%` is a `%`. */
const asCronPassesIt = (line) =>
  /^(\\.|[^%\\])*/s.exec(line)[0].replace(/\\./gs, (pair) => (pair === '\\%' ? '%' : pair))

test.skipIf(process.platform === 'win32')('any path gets through cron and the shell as it is', async () => {
  const word = fc.string({ unit: fc.constantFrom(...`a é'"%\\$#*;~\`=`), minLength: 1 })
  const arrives = (words) => {
    const { cron } = schedulerLines('x', '0 6 * * *', ['printf', '%s\\n', ...words])
    const command = asCronPassesIt(cron.slice('0 6 * * * '.length))
    expect(execFileSync('sh', ['-c', command], { encoding: 'utf8' })).toBe(`${words.join('\n')}\n`)
  }
  await fc.assert(fc.property(fc.array(word, { minLength: 25 }), arrives), { seed: 7, numRuns: 20 })
  expect(() => schedulerLines('x', '0 6 * * *', ['a\nb'])).toThrow('line break')
})

test('the line for Task Scheduler quotes for PowerShell and for the program', () => {
  const command = ['C:\\A b\\node.exe', 'run', 'C:\\Ann’s $x\\r.json', 'D:\\']
  expect(schedulerLines("Ann's a/b", '30 6 * * 2', command).taskScheduler).toBe(
    String.raw`Register-ScheduledTask -TaskName 'Sluice Ann''s a-b' -Action (New-ScheduledTaskAction -Execute 'C:\A b\node.exe' -Argument 'run "C:\Ann’’s $x\r.json" "D:\\"') -Trigger (New-ScheduledTaskTrigger -Weekly -DaysOfWeek Tuesday -At 06:30)`,
  )
  expect(schedulerLines('x', '0 6 1 * *', command).hasTrigger).toBe(false)
  expect(sluiceCommand().map(existsSync)).toEqual([true, true])
})

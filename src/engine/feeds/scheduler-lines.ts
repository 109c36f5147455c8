import { createRequire, findPackageJSON } from 'node:module'
import { dirname, join } from 'node:path'
import { SluiceError } from '../../contract/errors.ts'
import type { SchedulerLines } from '../../contract/feeds/api.ts'
import { clockTime, rhythmOf, WEEKDAYS } from '../../contract/feeds/schedule.ts'

/** A scheduler's PATH may hold no Node, and the window's own program is not one. */
export const sluiceCommand = (): string[] => [
  createRequire(import.meta.url).resolve(`node/bin/node${process.platform === 'win32' ? '.exe' : ''}`),
  join(dirname(findPackageJSON(import.meta.url)!), 'bin', 'sluice.js'),
]

const isPlain = (word: string): boolean => /^[\w./-]+$/.test(word)

/** Cron ends a command at a bare `%`, even within quotes. */
const forCron = (word: string): string => (isPlain(word) ? word : `'${word.replace(/['%]/g, "'\\$&'")}'`)

/** PowerShell takes the typographic quotes for plain ones. */
const forPowerShell = (text: string): string => `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`

/** A Windows path holds no double quote, but a backslash at its end would escape the closing one. */
const forWindows = (word: string): string => (isPlain(word) ? word : `"${word.replace(/\\+$/, '$&$&')}"`)

function trigger(schedule: string): string | undefined {
  const rhythm = rhythmOf(schedule)
  if (!rhythm) return undefined
  const at = `-At ${clockTime(rhythm)}`
  const repeated = (minute: number, minutes: number): string =>
    `-Once -At ${clockTime({ hour: 0, minute })} -RepetitionInterval (New-TimeSpan -Minutes ${minutes})`
  return {
    minutes: repeated(0, rhythm.step),
    hour: repeated(rhythm.minute, 60),
    day: `-Daily ${at}`,
    weekday: `-Weekly -DaysOfWeek ${WEEKDAYS.slice(1, 6).join(',')} ${at}`,
    week: `-Weekly -DaysOfWeek ${WEEKDAYS[rhythm.weekday]} ${at}`,
    month: undefined,
  }[rhythm.every]
}

export function schedulerLines(
  name: string,
  schedule: string,
  command: string[],
): Omit<SchedulerLines, 'variables'> {
  if (command.some((word) => /[\r\n]/.test(word)))
    throw new SluiceError('unsupported', 'A scheduler cannot be given a path that holds a line break.')
  const [program, ...words] = command
  const when = trigger(schedule)
  const task = [
    `Register-ScheduledTask -TaskName ${forPowerShell(`Sluice ${name.replace(/[\\/:*?"<>|]/g, '-')}`)}`,
    `-Action (New-ScheduledTaskAction -Execute ${forPowerShell(program)}`,
    `-Argument ${forPowerShell(words.map(forWindows).join(' '))})`,
    ...(when ? [`-Trigger (New-ScheduledTaskTrigger ${when})`] : []),
  ]
  return {
    cron: `${schedule} ${command.map(forCron).join(' ')}`,
    taskScheduler: task.join(' '),
    hasTrigger: when !== undefined,
  }
}

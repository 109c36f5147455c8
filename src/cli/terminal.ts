import { constants } from 'node:os'
import type { Dataset, Notice } from '../contract/dataset.ts'
import type { Failure } from '../contract/errors.ts'
import { Meter } from '../engine/jobs/meter.ts'
import { byteSize, counted } from '../engine/text/words.ts'
import { flagsFor } from './read-options.ts'

export { byteSize }

export const EXIT = { done: 0, failed: 1, usage: 2, setAside: 3, someFailed: 4 } as const

const CLEAR_LINE = process.stderr.isTTY ? '\r\x1b[K' : ''
const MAX_NOTICES = 20
const MAX_EXAMPLES = 5

/** Control characters, and those that break a line or turn the rest of it around. */
const STEERING = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu

/** As JSON may spell it. */
function escaped(character: string): string {
  if (character < ' ') return JSON.stringify(character).slice(1, -1)
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
}

/** Values and names come from files, and must not steer the terminal. */
export const printable = (text: string): string => text.replace(STEERING, escaped)

/** Writes a result that another program may read, and so gets as it is. Gives false if it should wait for `drain`. */
export function printData(data: string | Uint8Array): boolean {
  if (!process.stdout.isTTY) return process.stdout.write(data)
  const text = typeof data === 'string' ? data : Buffer.from(data).toString()
  return process.stdout.write(
    text.replace(STEERING, (sign) => ('\n\t'.includes(sign) ? sign : escaped(sign))),
  )
}

export function say(line: string): void {
  process.stderr.write(`${CLEAR_LINE}${printable(line)}\n`)
}

/** To standard output, where results go. */
export function print(lines: string[]): void {
  process.stdout.write(`${lines.map(printable).join('\n')}\n`)
}

export function printJson(value: unknown): void {
  printData(`${JSON.stringify(value, null, 2)}\n`)
}

/** Rows of cells as the lines of a table. The first row is the longest, and columns not named are aligned right. */
export function alignedLines(rows: string[][], leftAligned: number[]): string[] {
  const cells = rows.map((row) => row.map(printable))
  const widths = cells[0].map((_, index) =>
    cells.reduce((most, row) => Math.max(most, row[index]?.length ?? 0), 0),
  )
  const pad = (cell: string, index: number): string =>
    leftAligned.includes(index) ? cell.padEnd(widths[index]) : cell.padStart(widths[index])
  return cells.map((row) => row.map(pad).join('  ').trimEnd())
}

/** Shows progress only where it can be drawn over. */
export function terminalMeter(): Meter {
  return new Meter(({ stage, fraction, bytes, bytesPerSecond, secondsLeft }) => {
    if (!CLEAR_LINE) return
    const left = secondsLeft === null ? '' : `, ${Math.ceil(secondsLeft)} s left`
    const speed = bytes > 0 ? `: ${byteSize(bytes)} at ${byteSize(bytesPerSecond)}/s` : ''
    process.stderr.write(`${CLEAR_LINE}${stage} ${Math.floor(fraction * 100)}%${speed}${left}`)
  })
}

export function printNotices(notices: Notice[]): void {
  process.stderr.write(CLEAR_LINE)
  const warningsFirst = notices.toSorted(
    (a, b) => Number(b.level === 'warning') - Number(a.level === 'warning'),
  )
  for (const { level, message, examples = [], choices = [] } of warningsFirst.slice(0, MAX_NOTICES)) {
    say(`${level === 'warning' ? 'Warning' : 'Note'}: ${message}`)
    if (examples.length > 0) say(`  ${examples.slice(0, MAX_EXAMPLES).join(' | ')}`)
    // A switch is turned off by leaving it out.
    for (const { label, change, preview } of choices.filter(({ change }) => flagsFor(change) !== ''))
      say(
        `  ${flagsFor(change)}  (${preview ? preview.slice(0, 2).join(' | ') : label[0].toLowerCase() + label.slice(1)})`,
      )
  }
  if (notices.length > MAX_NOTICES)
    say(`${notices.length - MAX_NOTICES} more notices are shown in the window.`)
}

/** Also sets the exit status. */
export function reportSetAside({ rows, setAside: [first] }: Pick<Dataset, 'rows' | 'setAside'>): void {
  if (rows.setAside === 0) return
  say(
    `Set aside ${counted(rows.setAside, 'row')}, the first on line ${first.line} of ${first.file}: ${first.reason}`,
  )
  process.exitCode = EXIT.setAside
}

const FLAG_ADVICE: Partial<Record<Failure['kind'], string>> = {
  exists: 'Choose another name, or add --force to replace it.',
  misfit: 'Add --misfits missing to keep their rows without them, or --misfits set-aside.',
}

export function printFailure({ kind, message, advice }: Failure): void {
  say(`Error: ${message}`)
  if (FLAG_ADVICE[kind] ?? advice) say(FLAG_ADVICE[kind] ?? advice!)
}

const INTERRUPTIONS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
type Interruption = (typeof INTERRUPTIONS)[number]

/** An interruption asks the work to stop, and ends the process once it has. The same again ends it at once. */
export async function withOrderlyStop<Result>(
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const stop = new AbortController()
  const interrupt = (signal: Interruption): void => stop.abort(signal)
  for (const signal of INTERRUPTIONS) process.once(signal, interrupt)
  return work(stop.signal).finally(() => {
    for (const signal of INTERRUPTIONS) process.off(signal, interrupt)
    if (stop.signal.aborted) process.kill(process.pid, stop.signal.reason)
  })
}

/** Runs `cleanUp` after the work, and also if the user interrupts it. */
export async function withCleanUp<Result>(work: () => Promise<Result>, cleanUp: () => void): Promise<Result> {
  function interrupt(signal: Interruption): void {
    finish()
    // Exiting would wait for a running query.
    process.kill(process.pid, constants.signals[signal])
  }
  function finish(): void {
    cleanUp()
    for (const signal of INTERRUPTIONS) process.off(signal, interrupt)
  }
  for (const signal of INTERRUPTIONS) process.on(signal, interrupt)
  return work().finally(finish)
}

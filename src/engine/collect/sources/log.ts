import { mkdir, rm, stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { toFailure } from '../../../contract/errors.ts'
import type { Intake } from '../intake.ts'
import { pause } from '../pause.ts'
import { type Position, readOn, startAt, startsAlike, type Stretch } from './log-position.ts'
import { type Generation, generationAt, readable, rotationsOf, schemeOf } from './rotations.ts'

const LOOK_EVERY_MS = 200
/** A program goes on writing to a renamed log until it is told of the new one. */
const QUIET_MS = 1000
/** Some packers keep a file's time only to the second. */
const TIME_SLACK_MS = 2000

/** Lines to take, or else whether there may be some in a moment. */
type Next = (Stretch & { isAfterGap?: boolean }) | 'soon' | 'none'

/** The start of the first of these that has one. */
function firstOf(files: Generation[], live?: Generation): Next {
  const file = files.find(({ size }) => size > 0)
  const stretch = file && readOn(file, startAt(0), file !== live)
  return stretch?.position.offset ? stretch : 'none'
}

/** Finds the file that was being read, finishes it, and goes on to the one that came after it. */
function afterRotation(path: string, from: Position, rotations: Generation[], live?: Generation): Next {
  const lives = live ? [live] : []
  const candidates = [
    ...rotations.filter(({ inode }) => inode === from.inode),
    ...rotations.toReversed(),
    ...lives,
  ]
  const old = from.offset > 0 ? candidates.find((file) => readOn(file, from)) : undefined
  if (!old) {
    // With no file to go by, `app-2.log` might be another program's log.
    const newer = rotations.filter(
      (file) =>
        file.modifiedAt > from.modifiedAt && file.name.startsWith(basename(path)) && !startsAlike(file, from),
    )
    const next = firstOf([...newer, ...lives], live)
    return typeof next === 'string' ? next : { ...next, isAfterGap: from.offset > 0 }
  }
  const rest = readOn(old, from)
  if (!rest) return 'soon'
  if (rest.position.offset > from.offset) return rest
  if (old === live) return 'none'
  const between = rotations
    .slice(rotations.indexOf(old) + 1)
    .filter(({ name }) => schemeOf(name) === schemeOf(old.name))
  const next = firstOf([...between, ...lives], live)
  if (next === 'none') return next
  if (Math.abs(Date.now() - old.modifiedAt) < QUIET_MS) return 'soon'
  return rest.unfinished > 0 ? (readOn(old, from, true) ?? 'soon') : next
}

async function nextOf(path: string, from: Position, scratch: string): Promise<Next> {
  const current = generationAt(path)
  const onward = current?.inode === from.inode && readOn(current, from)
  if (onward) return onward.position.offset > from.offset ? onward : 'none'

  const look = (): [Generation[], Generation | undefined] => [
    rotationsOf(path, from.inode),
    generationAt(path),
  ]
  const layout = ([rotations, live]: ReturnType<typeof look>): string =>
    JSON.stringify([rotations, live?.inode])
  const [listed, live] = look()
  const rotations: Generation[] = []
  for (const file of listed)
    if (file.modifiedAt > from.modifiedAt - TIME_SLACK_MS) rotations.push(await readable(file, scratch))
  const next = afterRotation(path, from, rotations, live)
  // A rotation under way may have hidden a file.
  return layout(look()) === layout([listed, live]) ? next : 'soon'
}

/** Follows a log from its start. Each stretch of lines is committed with the position after it. */
export async function followLog(path: string, intake: Intake, scratch: string, once: boolean): Promise<void> {
  const { channel, tally, signal } = intake
  await stat(dirname(path))
  const unpacked = join(scratch, 'rotations')
  await mkdir(unpacked)
  let position = channel.note<Position>('log', path) ?? startAt(Date.now())
  channel.setNote('log', path, position)
  if (!generationAt(path)) tally.say({ level: 'info', message: `${path} is not there yet.` })

  while (await intake.room()) {
    const next = await nextOf(path, position, unpacked).catch((error): Next => {
      if (once) throw error
      tally.warn(`The log cannot be read just now. ${toFailure(error).message}`)
      return 'none'
    })
    if (next === 'none' && once) return
    if (typeof next === 'string') {
      await pause(LOOK_EVERY_MS, signal)
      continue
    }
    await intake.put(next.events, () => channel.setNote('log', path, next.position))
    if (next.isAfterGap)
      tally.warn(
        `${basename(path)} was truncated or replaced, and no copy of it lies beside it. Any lines that it got after the last one read are lost.`,
      )
    if (next.position.inode !== position.inode && next.position.inode === generationAt(path)?.inode)
      await rm(unpacked, { recursive: true }).then(() => mkdir(unpacked))
    position = next.position
  }
}

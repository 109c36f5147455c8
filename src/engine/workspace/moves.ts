import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { flushFolder } from './durable.ts'

const PLAN_FILE = '.moves.json'

export interface Move {
  from: string
  to: string
}

function undo(moves: Move[]): void {
  for (const { from, to } of moves.toReversed()) if (existsSync(to) && !existsSync(from)) renameSync(to, from)
}

/**
 * Makes several renames in or out of `staging` count as one. The first must take away whatever lies where the `last`
 * one goes, so that there is no output while the files beside it change. Nothing else in this process runs meanwhile.
 */
export function moveTogether(staging: string, before: Move[], last: Move, finish = renameSync): void {
  if (before.length > 0) {
    const plan = join(staging, PLAN_FILE)
    writeFileSync(`${plan}.new`, JSON.stringify({ before, last }), { flush: true })
    renameSync(`${plan}.new`, plan)
    flushFolder(staging)
  }
  let done = 0
  try {
    for (; done < before.length; done++) renameSync(before[done].from, before[done].to)
    finish(last.from, last.to)
  } catch (error) {
    undo(before.slice(0, done))
    throw error
  }
  flushFolder(dirname(last.to))
}

/** Puts back what was there, if a process died among its moves. */
export function undoUnfinishedMoves(staging: string): void {
  const plan = join(staging, PLAN_FILE)
  if (!existsSync(plan)) return
  const { before, last }: { before: Move[]; last: Move } = JSON.parse(readFileSync(plan, 'utf8'))
  // If there is an output, the moves had not begun, or were done, or it has been written again since.
  if (existsSync(last.from) && !existsSync(last.to)) undo(before)
}

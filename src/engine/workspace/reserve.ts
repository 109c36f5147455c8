import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { toFailure } from '../../contract/errors.ts'
import { freeBytes } from './disk.ts'

/** Even removing a dataset needs room, for the catalog's log. */
const RESERVE_BYTES = 1 << 20

const reserveOf = (home: string): string => join(home, 'reserve')

/** Keeps a little of the disk back, so that a workspace still opens and can be tidied when the rest is full. */
export function setReserveAside(home: string): void {
  if (!existsSync(reserveOf(home)) && freeBytes(home) > 4 * RESERVE_BYTES)
    writeFileSync(reserveOf(home), Buffer.alloc(RESERVE_BYTES))
}

/** For a small write, which is tried again with the reserve's room, and any that `makeRoom` finds. */
export function withReserve<Result>(home: string, write: () => Result, makeRoom?: () => void): Result {
  try {
    return write()
  } catch (error) {
    if (toFailure(error).kind !== 'disk') throw error
    rmSync(reserveOf(home), { force: true })
    makeRoom?.()
    return write()
  }
}

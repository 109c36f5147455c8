import { execFileSync, spawnSync } from 'node:child_process'
import { mkdtempSync, rmdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** A drive of its own in memory, or nothing where this user may not mount one. */
export function smallDisk(megabytes) {
  const path = mkdtempSync(join(tmpdir(), 'sluice-disk-'))
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${megabytes}m`, 'tmpfs', path]).status !== 0)
    return void rmdirSync(path)
  const filler = join(path, 'filler')
  return {
    path,
    fillUpTo(freeBytes = 0) {
      const { bavail, bsize } = statfsSync(path)
      writeFileSync(filler, Buffer.alloc(Math.max(0, bavail * bsize - freeBytes)), { flag: 'a' })
    },
    free: () => rmSync(filler, { force: true }),
    unmount() {
      execFileSync('umount', ['--lazy', path])
      rmdirSync(path)
    },
  }
}

const trial = smallDisk(1)
trial?.unmount()
export const cannotMount = !trial

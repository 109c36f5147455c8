// What the generators of sites and wikis share.
import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { newFolder } from '../engine/helpers.ts'

export const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000]
export const SYNTHETIC = '<!-- Synthetic data, generated for a test. -->'

export function randomFrom(seed) {
  let state = seed
  const fraction = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32
  const below = (limit) => Math.floor(fraction() * limit)
  return {
    below,
    chance: (share) => fraction() < share,
    pick: (items) => items[below(items.length)],
    /** Favours the low end, as the use of tags and the activity of people do. */
    skewed: (limit) => Math.floor(fraction() ** 3 * limit),
    logUniform: (low, high) => Math.round(low * (high / low) ** fraction()),
    shuffled: (items) =>
      items
        .map((item) => [fraction(), item])
        .sort(([a], [b]) => a - b)
        .map(([, item]) => item),
  }
}

const ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' }
export const escaped = (value) => String(value).replace(/[&<>"]/g, (character) => ENTITIES[character])

/** Writes files, given by name, and returns their folder. */
export function folderOf(files, folder = newFolder()) {
  mkdirSync(folder, { recursive: true })
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content)
  return folder
}

export function archiveOf(files, name, folder = newFolder()) {
  const path = join(folder, name)
  execFileSync('7zz', ['a', '-mx1', path, ...Object.keys(files)], { cwd: folderOf(files) })
  return path
}

import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { newFolder, range } from '../engine/helpers.ts'

export function put(store, name, content = 'id\n1\n') {
  mkdirSync(dirname(join(store, name)), { recursive: true })
  writeFileSync(join(store, name), content)
}

/** From a list of names, or an object of contents by name. */
export function storeOf(files) {
  const store = join(newFolder(), 'feeds')
  mkdirSync(store)
  for (const [name, content] of Array.isArray(files) ? files.map((name) => [name]) : Object.entries(files))
    put(store, name, content)
  return store
}

/** `count` dates from Monday, 1 September 2014. */
export const days = (count, step = 1) =>
  range(count, (day) => new Date(Date.UTC(2014, 8, 1 + day * step)).toISOString().slice(0, 10))

export const compact = (date) => date.replaceAll('-', '')

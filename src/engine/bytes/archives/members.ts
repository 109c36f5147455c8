import { posix } from 'node:path'
import type { Entry } from './archive.ts'

const MACOS_LITTER = /(^|\/)(__MACOSX\/|\._[^/]*$|\.DS_Store$)/

/** Leaves out litter, and numbers a repeated name, as in `a (2).csv`. A name depends only on earlier ones. */
export async function* membersAmong(entries: AsyncIterable<Entry>): AsyncGenerator<Entry> {
  /** For each name in use, the highest number that was added to it. */
  const used = new Map<string, number>()
  for await (const entry of entries) {
    if (MACOS_LITTER.test(entry.name)) continue
    const wanted = withoutDotFolder(entry.name)
    const extension = posix.extname(wanted)
    let name = wanted
    while (used.has(name)) {
      const number = used.get(wanted)! + 1
      used.set(wanted, number)
      name = `${wanted.slice(0, wanted.length - extension.length)} (${number})${extension}`
    }
    used.set(name, 1)
    yield { ...entry, name }
  }
}

/** `tar -C folder .` starts every name with `./`. */
export const withoutDotFolder = (name: string): string => name.replace(/^(\.\/)+/, '')

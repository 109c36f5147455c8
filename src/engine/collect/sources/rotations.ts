import { createWriteStream, existsSync, readdirSync, statSync } from 'node:fs'
import { rename } from 'node:fs/promises'
import { basename, dirname, join, parse } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { openSource } from '../../bytes/open.ts'
import { chunksOf } from '../../bytes/reading.ts'
import { inlinePool } from '../../threads/pool.ts'

const PACKED = /\.(gz|bz2|xz|zst)$/
const NUMBER_OR_DATE = /^[._-](\d[\d._T-]*|old)$/

/** A log file, or what it was before a rotation. */
export interface Generation {
  path: string
  name: string
  inode: string
  size: number
  modifiedAt: number
}

export function generationAt(path: string): Generation | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false })
  if (!stats?.isFile()) return undefined
  const modifiedAt = Number(stats.mtimeNs / 1000n) / 1000
  return { path, name: basename(path), inode: String(stats.ino), size: Number(stats.size), modifiedAt }
}

/** The same for `app.log.1` and `app.log.2.gz`. */
export const schemeOf = (name: string): string => name.replace(PACKED, '').replace(/\d+/g, '0')

/** Such as `app.log.1`, `app.log-20260101.gz` or `app.2026-01-01.log`. */
function isRotationOf(path: string, other: string): boolean {
  const { base, name, ext } = parse(path)
  const plain = other.replace(PACKED, '')
  if (plain.startsWith(base)) return NUMBER_OR_DATE.test(plain.slice(base.length))
  return (
    plain.startsWith(name) &&
    plain.endsWith(ext) &&
    NUMBER_OR_DATE.test(plain.slice(name.length, -ext.length))
  )
}

/** A higher count is older, and a higher date newer. */
function byAge(a: Generation, b: Generation): number {
  const direction = /\d{4}/.test(a.name) ? 1 : -1
  return a.modifiedAt - b.modifiedAt || direction * a.name.localeCompare(b.name, 'en', { numeric: true })
}

/** The files beside a log that are named as its rotations, or that have this inode. Oldest first. */
export function rotationsOf(path: string, inode: string): Generation[] {
  const names = new Set(readdirSync(dirname(path)))
  names.delete(basename(path))
  return (
    [...names]
      // While both are there, the packed one is still being written.
      .filter((name) => !(PACKED.test(name) && names.has(name.replace(PACKED, ''))))
      .flatMap((name) => generationAt(join(dirname(path), name)) ?? [])
      .filter((file) => file.inode === inode || isRotationOf(path, file.name))
      .sort(byAge)
  )
}

/** One that is packed is unpacked into `scratch`, once. */
export async function readable(file: Generation, scratch: string): Promise<Generation> {
  if (!PACKED.test(file.name)) return file
  const path = join(scratch, `${file.inode}-${file.size}-${file.modifiedAt}`)
  if (!existsSync(path)) {
    const stream = await openSource({ path: file.path }, inlinePool)
    await pipeline(chunksOf(stream, 1 << 20), createWriteStream(`${path}.part`)).finally(() => stream.close())
    await rename(`${path}.part`, path)
  }
  return { ...file, path, size: statSync(path).size }
}

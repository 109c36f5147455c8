import { basename, dirname, join } from 'node:path'
import { type Site, SITE_TABLES, type SiteTable } from '../../contract/dumps.ts'
import type { Source } from '../../contract/recipe.ts'

const PACKING = /(\.(7z|zip|tar|tgz|gz|bz2|xz|zst))+$/i
/** `Posts.xml`, or `stackoverflow.com-Posts.7z`. */
const TABLE_FILE = new RegExp(String.raw`^(?:(.+)[-_.])?(${SITE_TABLES.join('|')})(?:\.xml)?$`, 'i')

function splitName(path: string): { prefix?: string; table?: SiteTable } {
  const name = basename(path)
  const stem = name.replace(PACKING, '')
  const [, prefix, table] = ((stem !== name || /\.xml$/i.test(name)) && TABLE_FILE.exec(stem)) || []
  return { prefix, table: SITE_TABLES.find((known) => known.toLowerCase() === table?.toLowerCase()) }
}

/** The table that a file's name says it holds. */
export function tableNamedBy(path: string): SiteTable | undefined {
  return splitName(path).table
}

function addressOf(name: string): string {
  const lowerCase = name.toLowerCase()
  const host = /^(?:[a-z\d-]+\.)+(?:com|net)\b/.exec(lowerCase)?.[0]
  const meta = /^([a-z\d]+\.meta)\b/.exec(lowerCase)?.[1]
  return host ?? (meta ? `${meta}.stackexchange.com` : '')
}

/** The site that a table belongs to, by where it lies: its folder, its archive, or the start of its file's name. */
export function siteOf({ path, member }: Source): Site {
  const own = splitName(path)
  const isSharedArchive = !own.table && (member !== undefined || PACKING.test(path))
  const inner = member === undefined ? {} : splitName(member)
  const innerName = inner.prefix ?? (member && dirname(member) !== '.' ? dirname(member) : '')
  const key = isSharedArchive
    ? join(path, innerName)
    : own.table
      ? join(dirname(path), own.prefix ?? '')
      : path
  const name = basename(key)
    .replace(PACKING, '')
    .replace(/\.xml$/i, '')
  return { key, name, address: addressOf(name) }
}

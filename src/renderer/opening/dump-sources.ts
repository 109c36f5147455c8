import type { Contents } from '../../contract/api.ts'
import { type Dump, SITE_TABLES } from '../../contract/dumps.ts'
import type { Source } from '../../contract/recipe.ts'

/** From this size, as packed, leaving out the text saves enough to be worth a question. */
const LARGE_WIKI_BYTES = 100e6

export const dumpName = (dump: Dump): string => (dump.kind === 'mediawiki' ? dump.name : dump.site.name)

/** The one that its report needs. */
export const mainSource = (dump: Dump): Source =>
  dump.kind === 'mediawiki' ? dump.source : dump.tables.Posts

/** The sites' tables other than Posts: every site's Users, then every site's Tags, and so on. */
export const otherTables = (dumps: Dump[]): Source[] =>
  SITE_TABLES.slice(1).flatMap((table) =>
    dumps.flatMap((dump) => (dump.kind === 'stackexchange' && dump.tables[table]) || []),
  )

export const isLargeWiki = (dump: Dump): boolean =>
  dump.kind === 'mediawiki' && (dump.bytes >= LARGE_WIKI_BYTES || Boolean(dump.source.parts?.length))

const identity = ({ path, member }: Source): string => JSON.stringify([path, member])

export const isSameSource = (a: Source, b: Source): boolean =>
  identity(a) === identity(b) && String(a.parts ?? '') === String(b.parts ?? '')

/** What a folder or an archive holds besides the dumps. */
export function membersBeside(
  dumps: Dump[],
  contents: Exclude<Contents, { kind: 'table' }>,
): typeof contents.members {
  const sources = [...dumps.map(mainSource), ...otherTables(dumps)]
  const files = sources.flatMap(({ path, parts = [] }) => [path, ...parts])
  const used = new Set([...sources, ...files.map((path) => ({ path }))].map(identity))
  return contents.members.filter(({ source }) => !used.has(identity(source)))
}

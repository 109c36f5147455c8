import { existsSync } from 'node:fs'
import { stat } from 'node:fs/promises'
import { basename, dirname, resolve } from 'node:path'
import type { Dump, SiteTable } from '../../contract/dumps.ts'
import { toFailure } from '../../contract/errors.ts'
import type { Source } from '../../contract/recipe.ts'
import { inNaturalOrder } from '../../contract/text.ts'
import { listMembers, openSource } from '../bytes/open.ts'
import { openFile } from '../bytes/file.ts'
import { hasSignature, take } from '../bytes/reading.ts'
import type { ByteStream } from '../bytes/stream.ts'
import { isWikiIndex, partsOf, wikiDumpName } from '../ingest/table.ts'
import { statedEncoding } from '../text/encoding.ts'
import { inlinePool } from '../threads/pool.ts'
import { filesBelow } from '../workspace/contents.ts'
import { siteOf, tableNamedBy } from './site-name.ts'

const START_BYTES = 1 << 16
/** In a folder, only files named so are opened to look: it may hold thousands of others. */
const MAY_BE_DUMP = /\.xml|wiki|\.(7z|zip)$/i

type Finding = { table: SiteTable; source: Source } | { wiki: string; path: string }

async function startOf(stream: ByteStream): Promise<Buffer> {
  return take(stream, START_BYTES).finally(() => stream.close())
}

/** By content, since a name is no proof. */
async function examine(source: Source, isNamedOnly: boolean): Promise<Finding[]> {
  const bytes = await startOf(await openSource(source, inlinePool))
  const start = new TextDecoder(statedEncoding(bytes).name ?? 'utf-8')
    .decode(bytes)
    .replace(/<[?!][^>]*>/g, '')
    .trimStart()
  if (/^<mediawiki\b/.test(start))
    return isNamedOnly
      ? []
      : [{ wiki: /<base>(?:\w+:\/\/)?([^/<]*)/.exec(start)?.[1] ?? '', path: source.path }]
  const table = tableNamedBy(`${/^<(\w+)[^>]*>\s*<row\s(?:[^>]*\s)?Id=/.exec(start)?.[1]}.xml`)
  return table && (table !== 'Posts' || start.includes(' PostTypeId=')) ? [{ table, source }] : []
}

async function findingsIn(path: string): Promise<Finding[]> {
  const signature = await startOf(await openFile(path))
  // Only these have an index. Listing a compressed tar would take as long as reading it.
  const members =
    hasSignature(signature, '7z\xbc\xaf') || hasSignature(signature, 'PK')
      ? await listMembers(path, inlinePool)
      : null
  if (!members && /\.(tar(\.\w+)?|tgz)$/i.test(path)) return []
  if (!members || members.length === 1) return examine({ path }, false)
  const tables = members.flatMap(({ name }) =>
    /\.xml$/i.test(name) && tableNamedBy(name)
      ? { table: tableNamedBy(name)!, source: { path, member: name } }
      : [],
  )
  // In a solid archive a look at one member costs all before it, so the usual company of Posts is proof enough.
  if (tables.length >= 4) return tables
  return (await Promise.all(tables.map(({ source }) => examine(source, true)))).flat()
}

function sitesAmong(findings: Finding[]): Dump[] {
  const tables = findings.filter((finding) => 'table' in finding)
  return [...Map.groupBy(tables, ({ source }) => siteOf(source).key).values()].flatMap((group) => {
    const sources = Object.fromEntries(group.toReversed().map(({ table, source }) => [table, source]))
    return sources.Posts
      ? [
          {
            kind: 'stackexchange' as const,
            site: siteOf(sources.Posts),
            tables: { ...sources, Posts: sources.Posts },
          },
        ]
      : []
  })
}

async function wikisAmong(findings: Finding[]): Promise<Dump[]> {
  const files = findings.filter((finding) => 'wiki' in finding)
  // The same parts are often there twice, as .bz2 and as .7z.
  const groups = Map.groupBy(files, ({ wiki, path }) =>
    [wiki, dirname(path), wikiDumpName(path), /\.\w+$/.exec(path)].join('\n'),
  )
  return Promise.all(
    [...groups.values()].map(async (group) => {
      const [path, ...parts] = group.map((file) => file.path).sort(inNaturalOrder)
      const sizes = await Promise.all([path, ...parts].map(async (file) => (await stat(file)).size))
      const source = parts.length > 0 ? { path, parts } : { path }
      return {
        kind: 'mediawiki' as const,
        name: parts.length > 0 ? wikiDumpName(path) : basename(path),
        source,
        bytes: sizes.reduce((sum, size) => sum + size),
      }
    }),
  )
}

/** With one archive for each table, that of the posts brings in that of the users, which the report can use. */
function usersBeside(findings: Finding[]): string[] {
  const posts = findings.flatMap((finding) =>
    'table' in finding && finding.table === 'Posts' ? finding.source.path : [],
  )
  return posts
    .map((path) => path.replace(/-Posts(\.\w+)$/, '-Users$1'))
    .filter((path) => !posts.includes(path) && existsSync(path))
}

export function pathsOf(dump: Dump): string[] {
  const sources = dump.kind === 'mediawiki' ? partsOf(dump.source) : Object.values(dump.tables)
  return sources.map(({ path }) => path)
}

/**
 * A folder is among the `others` if it holds anything besides dumps and their index files. So is a file that cannot be
 * read, unless `strict` makes that an error.
 */
export async function findDumps(
  given: string[],
  strict = false,
): Promise<{ dumps: Dump[]; others: string[] }> {
  const filesOf = new Map<string, string[]>()
  const findings = new Map<string, Finding[]>()
  for (const path of given.map((path) => resolve(path))) {
    const isFolder = (await stat(path).catch(() => null))?.isDirectory()
    const files = isFolder
      ? await filesBelow(path).catch((error) => (strict ? Promise.reject(error) : []))
      : [path]
    filesOf.set(path, files)
    for (const file of files.filter((file) => !isFolder || MAY_BE_DUMP.test(basename(file))))
      findings.set(
        file,
        await findingsIn(file).catch((error) =>
          strict && toFailure(error).kind !== 'unsupported' ? Promise.reject(error) : [],
        ),
      )
  }
  for (const path of usersBeside([...findings.values()].flat()))
    findings.set(path, await findingsIn(path).catch(() => []))
  const all = [...findings.values()].flat()
  const dumps = [...sitesAmong(all), ...(await wikisAmong(all))]
  const taken = new Set(dumps.flatMap(pathsOf))
  const hasWiki = dumps.some(({ kind }) => kind === 'mediawiki')
  const isAccountedFor = (file: string): boolean => taken.has(file) || (hasWiki && isWikiIndex(file))
  const others = [...filesOf]
    .filter(([, files]) => files.length === 0 || !files.every(isAccountedFor))
    .map(([path]) => path)
  return { dumps, others }
}

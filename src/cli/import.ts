import { resolve } from 'node:path'
import { unescape } from 'node:querystring'
import { SluiceError } from '../contract/errors.ts'
import { DEFAULT_READERS, type ImportSettings, MAX_READERS } from '../contract/feeds/import.ts'
import { addressOf, type Server, serverSecret, type TableName } from '../contract/feeds/server.ts'
import { type FormatChoice, OUTPUT_FORMATS } from '../contract/recipe.ts'
import { importKind } from '../engine/databases/import/kind.ts'
import { checkSettings } from '../engine/export/settings.ts'
import { feedIdOf } from '../engine/feeds/folders.ts'
import { runFeedAloud } from './feed-aloud.ts'

interface ImportFlags
  extends
    Pick<ImportSettings, 'query' | 'columns' | 'where' | 'asText'>,
    Omit<Server, 'url'>,
    Pick<FormatChoice, 'format'> {
  output: string
  table?: string
  schema?: string
  splitBy?: string
  readers?: number
  boundaryQuery?: string
  checkColumn?: string
  merge?: boolean
  key?: string[]
  overlap?: number
  lastValue?: string
  codec?: FormatChoice['codec']
  force?: boolean
}

function checkFlags(flags: ImportFlags): void {
  const {
    table,
    query,
    splitBy,
    readers = 1,
    boundaryQuery,
    checkColumn,
    merge,
    key,
    overlap,
    lastValue,
  } = flags
  const [fault] = [
    !table && !query?.trim() && 'Give --table or --query.',
    !splitBy && (readers > 1 || boundaryQuery) && '--readers and --boundary-query need --split-by.',
    (readers < 1 || readers > MAX_READERS) && `--readers must be from 1 to ${MAX_READERS}.`,
    !checkColumn &&
      (merge ?? key ?? overlap ?? lastValue) !== undefined &&
      '--merge, --key, --overlap and --last-value need --check-column.',
  ].filter(Boolean)
  if (fault) throw new SluiceError('usage', fault as string)
}

/** The password goes no further than this run. */
function withoutPassword(url: string): { url: string; password?: string } {
  const parsed = url.startsWith('sqlite:') ? null : URL.parse(url)
  if (!parsed?.password) return { url }
  const password = unescape(parsed.password)
  parsed.password = ''
  return { url: parsed.href, password }
}

function tableOf(name: string, schema: string | undefined, hasSchemas: boolean): TableName {
  const dot = schema === undefined && hasSchemas ? name.indexOf('.') : -1
  return dot < 0 ? { schema, name } : { schema: name.slice(0, dot), name: name.slice(dot + 1) }
}

export async function importCommand(given: string, flags: ImportFlags): Promise<void> {
  checkFlags(flags)
  const { query, columns, where, asText, tls, caFile, format, boundaryQuery, checkColumn, key, overlap } =
    flags
  const { url, password } = withoutPassword(given)
  const choice = { format, codec: flags.codec ?? OUTPUT_FORMATS[format].codecs[0] }
  checkSettings(choice)
  const hasSchemas = addressOf({ url }).kind !== 'sqlite'
  const settings = importKind.withPaths(
    {
      ...{ kind: 'import', server: { url, tls, caFile }, query, columns, where, asText },
      table: flags.table ? tableOf(flags.table, flags.schema, hasSchemas) : undefined,
      split: flags.splitBy
        ? { column: flags.splitBy, readers: flags.readers ?? DEFAULT_READERS, boundaryQuery }
        : undefined,
      incremental: checkColumn
        ? { mode: flags.merge ? 'merge' : 'append', checkColumn, key, overlap, after: flags.lastValue }
        : undefined,
      sink: { to: 'folder', path: flags.output, ...choice },
      startOver: flags.force ? Date.now() : undefined,
    },
    (path) => resolve(path),
  )
  const id = feedIdOf([settings.server.url, settings.table, query, resolve(flags.output)])
  await runFeedAloud(
    { id, settings },
    { secrets: password ? { [serverSecret(settings.server)!.name]: password } : {} },
  )
}

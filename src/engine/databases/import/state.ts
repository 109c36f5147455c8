import { isDeepStrictEqual } from 'node:util'
import { SluiceError } from '../../../contract/errors.ts'
import type { ImportSettings, SourceColumn } from '../../../contract/feeds/import.ts'
import { addressOf } from '../../../contract/feeds/server.ts'
import { plainCopy } from '../../../contract/plain-copy.ts'
import type { Census } from './census.ts'

/** What an import has published. It is kept in the folder that holds the data. */
export interface State {
  version: 1
  /** Names the feed that last wrote here. */
  feed: string
  identity: Record<string, unknown>
  startOver?: number
  /** Counts the publications. */
  serial: number
  rowCount: number
  /** The files of data, by name. */
  parts: string[]
  columns: SourceColumn[]
  key: string[]
  /** The check column's highest value. */
  last?: string
  /** A whole number, or whole seconds since 1970. The next run reads from here on. */
  floor?: string
  /** Hidden Parquet files that tell which rows have been imported. */
  known: string[]
  /** Earlier releases forgot the keys below the floor, if the check column was one of them. */
  keepsEveryKey?: boolean
  /** Of the source, when it was last read. */
  census?: Census
}

export const START_OVER =
  'Write to another place, or start over (--force), which replaces all that was imported.'

/** The settings that decide which rows and types the data has, by their names in a message. */
export function identityOf(settings: ImportSettings): State['identity'] {
  const { server, table, query, columns, where, asText, incremental, sink } = settings
  const address = addressOf(server)
  const identity = {
    database:
      address.kind === 'sqlite' ? address.path : [address.kind, address.host, address.port, address.database],
    table: table && [table.schema, table.name],
    query: query?.trim(),
    'choice of columns': columns?.toSorted(),
    condition: where?.trim() || undefined,
    'choice of text columns': asText?.length ? asText.toSorted() : undefined,
    mode: incremental?.mode,
    'check column': incremental?.checkColumn,
    'first value': incremental?.after,
    key: incremental?.key?.toSorted(),
    format: sink.to === 'folder' ? [sink.format, sink.codec] : undefined,
  }
  return plainCopy(identity)
}

/** The state to go on from, if this run adds to what is there. Fails if it may neither add to that nor replace it. */
export function stateToContinue(
  state: State | undefined,
  settings: ImportSettings,
  feed: string,
): State | undefined {
  if (!state?.rowCount || (settings.startOver ?? 0) > (state.startOver ?? 0)) return undefined
  if (!state.identity.mode && state.feed === feed) return undefined
  const identity = identityOf(settings)
  const changed = Object.keys({ ...identity, ...state.identity }).filter(
    (name) => !isDeepStrictEqual(identity[name], state.identity[name]),
  )
  if (changed.length === 0) return settings.incremental && state
  throw new SluiceError(
    'changed',
    `The rows that are there were imported with another ${new Intl.ListFormat('en-GB').format(changed)}.`,
    { advice: START_OVER },
  )
}

export function checkSameColumns(before: SourceColumn[], now: SourceColumn[]): void {
  const [old, current] = [before, now].map(
    (columns) => new Map(columns.map(({ name, declared }) => [name, declared])),
  )
  const changes = [...new Set([...old.keys(), ...current.keys()])].flatMap((name) => {
    if (!old.has(name)) return `${name} is new`
    if (!current.has(name)) return `${name} is gone`
    return old.get(name) === current.get(name)
      ? []
      : `${name} was ${old.get(name)} and is now ${current.get(name)}`
  })
  if (changes.length === 0) return
  throw new SluiceError(
    'changed',
    `The columns have changed since the last run: ${changes.slice(0, 10).join('; ')}.`,
    {
      advice: START_OVER,
    },
  )
}

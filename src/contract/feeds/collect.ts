import type { ReadOptions } from '../recipe.ts'
import type { Step, StepKind } from '../steps.ts'
import type { SecretNeed } from './feed.ts'
import { hostAndPort } from './server.ts'
import type { Sink } from './sink.ts'

export const COLLECT_SOURCES = {
  folder: 'Folder',
  log: 'Log file',
  http: 'HTTP',
  tcp: 'TCP',
  syslog: 'Syslog',
} as const

/** What each line holds. */
export type LineFormat = { as: 'text' | 'json' } | { as: 'delimited'; delimiter: string; names: string[] }

export interface SpoolSource {
  from: 'folder'
  path: string
  /** A glob, as a catalog's rule has. */
  pattern: string
  /** How long a file must stay the same before it is taken. */
  settleSeconds: number
  /** What becomes of a file whose contents change after it was taken. */
  whenChanged: 'set-aside' | 'take-again'
}

export interface LogSource {
  from: 'log'
  path: string
  lines: LineFormat
}

export interface Listening {
  /** An IP address of this computer. */
  host: string
  port: number
  maxEventKilobytes: number
  maxEventsPerSecond: number
  maxConnections: number
}

export type LineListener = Listening & { from: 'http' | 'tcp'; lines: LineFormat }
type SyslogListener = Listening & { from: 'syslog'; over: 'udp' | 'tcp' | 'both' }
export type Listener = LineListener | SyslogListener
export type CollectSource = SpoolSource | LogSource | Listener

export interface CollectSettings {
  kind: 'collect'
  source: CollectSource
  read?: ReadOptions
  steps: Step[]
  /** The channel's. What was set aside counts too. */
  capacityMegabytes: number
  /** A batch is cut once its oldest event has waited so long, or once so much has arrived. */
  rollSeconds: number
  rollMegabytes: number
  sink: Sink
}

export const LISTENING: Omit<Listening, 'port'> = {
  host: '127.0.0.1',
  maxEventKilobytes: 256,
  maxEventsPerSecond: 100_000,
  maxConnections: 64,
}

export const SPOOLING: Omit<SpoolSource, 'from' | 'path'> = {
  pattern: '*',
  settleSeconds: 5,
  whenChanged: 'set-aside',
}

export function newCollectSource(from: CollectSource['from']): CollectSource {
  switch (from) {
    case 'folder':
      return { from, path: '', ...SPOOLING }
    case 'log':
      return { from, path: '', lines: { as: 'text' } }
    case 'http':
      return { from, ...LISTENING, port: 8686, lines: { as: 'json' } }
    case 'tcp':
      return { from, ...LISTENING, port: 5170, lines: { as: 'text' } }
    case 'syslog':
      return { from, ...LISTENING, port: 5514, over: 'both' }
  }
}

export const newCollectSettings = (): CollectSettings => ({
  kind: 'collect',
  source: newCollectSource('folder'),
  steps: [],
  capacityMegabytes: 1000,
  rollSeconds: 30,
  rollMegabytes: 64,
  sink: { to: 'dataset' },
})

export const isLoopback = (host: string): boolean => host.startsWith('127.') || host === '::1'

export const tokenNeed = (listener: Listening): SecretNeed => ({
  name: `collector http://${hostAndPort(listener)}`,
  label: `Token that senders give to ${hostAndPort(listener)}`,
})

const UNSUITED: Partial<Record<StepKind, string>> = {
  recode: 'would give each batch other codes',
  pivot: 'would give each batch other columns',
  append: 'would add the same rows to every batch',
}

/** Why a step cannot be applied one batch at a time, if it cannot. */
export function whyUnsuited(step: Step): string | undefined {
  if (step.disabled) return undefined
  return UNSUITED[step.kind === 'join' && step.how === 'full' ? 'append' : step.kind]
}

/** An event, a file, or some rows of a file. */
interface SetAsideItem {
  id: number
  /** Milliseconds since 1970. */
  at: number
  /** The file or the sender. */
  origin: string
  reason: string
  /** The start of an event. */
  text: string
  /** The file that lists the rows. */
  listing?: string
}

export interface ChannelState {
  /** Events or files that are not yet in the sink. */
  waiting: number
  setAside: number
  bytes: number
  /** Newest first. */
  latest: SetAsideItem[]
}

export interface CollectApi {
  collectorChannel(feedId: string): Promise<ChannelState | undefined>
  /** Puts the events and files that were set aside back in line. */
  collectorRetry(feedId: string): Promise<void>
  collectorDiscard(feedId: string): Promise<void>
}

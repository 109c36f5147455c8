import { join } from 'node:path'
import { type CollectSettings, tokenNeed } from '../../contract/feeds/collect.ts'
import type { FeedOutcome } from '../../contract/feeds/feed.ts'
import { effectiveOptions } from '../columns/effective.ts'
import type { RunContext } from '../feeds/kind.ts'
import { Database, JOB_MEGABYTES } from '../query/database.ts'
import { counted, formatCount } from '../text/words.ts'
import { prepareSteps } from './batches/shape.ts'
import { Channel } from './channel.ts'
import { Intake } from './intake.ts'
import { Pump } from './pump.ts'
import { listen } from './sources/listen.ts'
import { followLog } from './sources/log.ts'
import { watchSpool } from './sources/spool.ts'
import { Tally } from './tally.ts'

/** After a stop, how long the channel goes on emptying. The process is killed at ten seconds. */
const DRAIN_MS = 5000

async function takeIn({ source }: CollectSettings, intake: Intake, context: RunContext): Promise<void> {
  const { home, scratch, secrets, once } = context
  if (source.from === 'folder') return watchSpool(source, intake, home, once)
  if (source.from === 'log') return followLog(source.path, intake, scratch, once)
  if (!once) await listen(source, intake, secrets[tokenNeed(source).name])
}

export async function runCollector(settings: CollectSettings, context: RunContext): Promise<FeedOutcome> {
  const { stateFolder, scratch, signal, report, once } = context
  // A bad date format is the feed's fault, and must not get every event set aside.
  effectiveOptions(settings.read ?? {})
  using channel = new Channel(stateFolder)
  channel.sweep()
  channel.refresh()
  const shape = await prepareSteps(settings.steps, context)
  using cleanUp = new DisposableStack()
  const database = cleanUp.adopt(await Database.open(join(scratch, 'spill'), JOB_MEGABYTES), (opened) =>
    opened.close(),
  )

  const [stopSources, stopPump] = [new AbortController(), new AbortController()]
  const tally = new Tally(report)
  const intake = new Intake(
    channel,
    settings.capacityMegabytes * 1e6,
    tally,
    AbortSignal.any([signal, stopSources.signal]),
    once,
  )
  const pump = new Pump({
    ...context,
    settings,
    sink: settings.sink,
    channel,
    database,
    shape,
    intake,
    signal: stopPump.signal,
  })
  const stopSoon = (): void => void setTimeout(() => stopPump.abort(), DRAIN_MS).unref()
  if (signal.aborted) stopPump.abort()
  signal.addEventListener('abort', stopSoon)

  const ends = await Promise.allSettled([
    takeIn(settings, intake, context)
      .catch((error) => (stopSoon(), Promise.reject(error)))
      .finally(() => (pump.isDraining = true)),
    pump.run().finally(() => stopSources.abort()),
  ])
  for (const end of ends) if (end.status === 'rejected') throw end.reason

  const { counts } = tally
  const { waiting } = channel.state()
  const isOfFiles = settings.source.from === 'folder'
  const clauses = [
    counts.rows > 0
      ? `Collected ${counted(counts.rows, 'row')}${isOfFiles ? ` from ${counted(counts.files, 'file')}` : ''} into ${counted(pump.parts, 'part')}`
      : 'Collected no rows',
    counts.setAside > 0 && `set ${formatCount(counts.setAside)} aside`,
    waiting > 0 && `left ${counted(waiting, isOfFiles ? 'file' : 'event')} in the channel for the next run`,
  ]
  return {
    counts: tally.shown,
    summary: `${new Intl.ListFormat('en-GB').format(clauses.filter((each) => each !== false))}.`,
    notices: tally.unsaid,
  }
}

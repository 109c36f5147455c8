import { mkdirSync } from 'node:fs'
import type { Notice } from '../../contract/dataset.ts'
import { toFailure } from '../../contract/errors.ts'
import type { FeedCounts, FeedRun, FeedSettings } from '../../contract/feeds/feed.ts'
import type { Meter } from '../jobs/meter.ts'
import { feedFolders } from './folders.ts'
import { beginRun, saveRun, unfinishedRunsBegan } from './history.ts'
import type { Secrets } from './kind.ts'
import { kindOf } from './kinds.ts'
import { withFeedLock } from './lock.ts'
import { scrubbed } from './scrub.ts'
import { requireSecrets } from './secrets.ts'

const KEPT_NOTICES = 50
const SAVE_EVERY_MS = 250

export interface FeedOrder {
  id: string
  settings: FeedSettings
  startedBy: FeedRun['startedBy']
  once: boolean
  home: string
  /** Those that were found. The run fails if it lacks one. */
  secrets: Secrets
  /** Empty, and cleared by the caller. */
  folder: string
}

export interface Onlooker {
  meter: Meter
  signal: AbortSignal
  onNotice?(notice: Notice): void
}

/** Runs a feed under its lock, and keeps its history. A run that began is given back, however it ended. */
export async function runFeed(order: FeedOrder, { meter, signal, onNotice }: Onlooker): Promise<FeedRun> {
  const { id, settings, startedBy, once, home, secrets, folder: scratch } = order
  const folders = feedFolders(home, id)
  const kind = await kindOf(settings)

  return withFeedLock(folders, async () => {
    const unfinishedSince = unfinishedRunsBegan(folders)
    const startedAt = beginRun(folders)
    const blank = { counts: {}, summary: '', notices: [], noticesLeftOut: 0 }
    const run: FeedRun = { startedAt, endedAt: startedAt, startedBy, state: 'running', ...blank }
    let due: NodeJS.Timeout | undefined

    function save(): void {
      clearTimeout(due)
      due = undefined
      run.endedAt = Math.max(startedAt, Date.now())
      try {
        saveRun(folders, run)
      } catch (error) {
        // A full disk is for the feed itself to meet, at a point where it can stop safely.
        console.warn(`The run's history was not saved: ${toFailure(error).message}`)
      }
    }

    function note(given: Notice): void {
      const notice = scrubbed(given, secrets)
      onNotice?.(notice)
      if (run.notices.push(notice) <= KEPT_NOTICES) return
      run.notices.shift()
      run.noticesLeftOut++
    }

    function report(counts: FeedCounts, notice?: Notice): void {
      if (run.state !== 'running') return
      run.counts = { ...counts }
      if (notice) note(notice)
      due ??= setTimeout(save, SAVE_EVERY_MS)
    }

    save()
    try {
      requireSecrets(kind.reach(settings).secrets, secrets)
      for (const folder of [folders.state, folders.data]) mkdirSync(folder, { recursive: true })
      const places = { home, scratch, stateFolder: folders.state, datasetFolder: folders.data }
      const outcome = await kind.run(settings, {
        ...places,
        secrets,
        signal,
        meter,
        once,
        unfinishedSince,
        report,
      })
      outcome.notices.forEach(note)
      run.counts = outcome.counts
      run.summary = scrubbed(outcome.summary, secrets)
      run.state = signal.aborted ? 'stopped' : 'done'
    } catch (error) {
      run.state = signal.aborted ? 'stopped' : 'failed'
      const failure = toFailure(error)
      if (!signal.aborted) run.failure = scrubbed(failure, secrets)
      // A driver that is cut off fails in words of its own, but a full disk is still news.
      else if (!['cancelled', 'internal'].includes(failure.kind))
        note({ level: 'warning', message: failure.message })
    }
    save()
    return run
  })
}

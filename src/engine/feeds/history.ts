import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { FeedRun } from '../../contract/feeds/feed.ts'
import type { FeedFolders } from './folders.ts'
import { whileIdle } from './lock.ts'

const KEPT_RUNS = 100

const fileOf = ({ runs }: FeedFolders, startedAt: number): string => join(runs, `${startedAt}.json`)

/** Newest first. */
function startTimes({ runs }: FeedFolders): number[] {
  const names = existsSync(runs) ? readdirSync(runs) : []
  return names
    .filter((name) => /^\d+\.json$/.test(name))
    .map((name) => parseInt(name))
    .sort((a, b) => b - a)
}

/** Drops the oldest runs, and gives the new one's time, which is the latest even if the clock was put back. */
export function beginRun(folders: FeedFolders): number {
  mkdirSync(folders.runs, { recursive: true })
  const times = startTimes(folders)
  for (const time of times.slice(KEPT_RUNS - 1)) rmSync(fileOf(folders, time))
  return Math.max(Date.now(), (times[0] ?? 0) + 1)
}

/** Only whoever holds the feed's lock may. */
export function saveRun(folders: FeedFolders, run: FeedRun): void {
  const draft = join(folders.runs, 'draft')
  writeFileSync(draft, JSON.stringify(run), { flush: run.state !== 'running' })
  renameSync(draft, fileOf(folders, run.startedAt))
}

function readRuns(folders: FeedFolders, limit: number): FeedRun[] {
  return startTimes(folders)
    .slice(0, limit)
    .flatMap((time) => {
      try {
        return JSON.parse(readFileSync(fileOf(folders, time), 'utf8'))
      } catch {
        // A run that begins may just have dropped it, and a power cut may leave one empty.
        return []
      }
    })
}

/** Newest first. */
export function runsOf(folders: FeedFolders, limit: number = KEPT_RUNS): FeedRun[] {
  const seen = readRuns(folders, limit)
  const ended = seen[0]?.state === 'running' ? whileIdle(folders, () => readRuns(folders, limit)) : undefined
  return (ended ?? seen).map((run, index) =>
    run.state === 'running' && (ended || index > 0) ? { ...run, state: 'interrupted' } : run,
  )
}

/** If the last run did not end well: when the first of such runs in a row began. */
export function unfinishedRunsBegan(folders: FeedFolders): number | undefined {
  const runs = readRuns(folders, KEPT_RUNS)
  const lastDone = runs.findIndex(({ state }) => state === 'done')
  return (lastDone < 0 ? runs : runs.slice(0, lastDone)).at(-1)?.startedAt
}

import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleStop,
  LoaderCircle,
  Radio,
  TriangleAlert,
} from '@lucide/vue'
import type { Component } from 'vue'
import {
  type FeedCounts,
  type FeedRun,
  type FeedSettings,
  type FeedStatus,
  isCollector,
} from '../../contract/feeds/feed.ts'
import { counted, formatBytes, formatCount } from '../ui/format.ts'

export interface Look {
  label: string
  icon: Component
  tone: string
}

const busy = (label: string): Look => ({ label, icon: LoaderCircle, tone: 'accent spin' })

const RUN_LOOKS: Record<FeedRun['state'], Look> = {
  running: busy('Running'),
  done: { label: 'Done', icon: CircleCheck, tone: 'accent' },
  stopped: { label: 'Stopped', icon: CircleStop, tone: 'faint' },
  failed: { label: 'Failed', icon: CircleAlert, tone: 'danger' },
  interrupted: { label: 'Interrupted', icon: TriangleAlert, tone: 'warning' },
}

export const runLook = ({ state, counts }: FeedRun): Look =>
  state === 'done' && counts.setAside
    ? { label: 'Done', icon: TriangleAlert, tone: 'warning' }
    : RUN_LOOKS[state]

export function feedLook(feed?: FeedStatus): Look {
  if (!feed) return { label: 'Not saved yet', icon: CircleDashed, tone: 'faint' }
  const { job, lastRun, isPaused } = feed
  if (job?.isStopping) return busy('Stopping')
  if (lastRun?.state === 'running') {
    if (!job) return busy('Running from a command')
    // It may last for days, so nothing spins.
    return isCollector(feed) ? { label: 'Collecting', icon: Radio, tone: 'accent' } : RUN_LOOKS.running
  }
  if (job) return busy('Starting')
  if (isPaused) return { label: 'Paused', icon: CirclePause, tone: 'faint' }
  return lastRun ? runLook(lastRun) : { label: 'Never run', icon: CircleDashed, tone: 'faint' }
}

export const setAsideLabel = ({ kind }: FeedSettings): string =>
  kind === 'download' ? 'Not fetched' : 'Set aside'

const countWords = ({ rows, files, bytes, setAside }: FeedCounts, settings: FeedSettings): string[] =>
  [
    rows !== undefined && counted(rows, 'row'),
    files !== undefined && counted(files, 'file'),
    bytes && formatBytes(bytes),
    setAside && `${formatCount(setAside)} ${setAsideLabel(settings).toLowerCase()}`,
  ].filter((words) => typeof words === 'string')

/** Those of a run that is under way. */
export const liveCounts = ({ lastRun, settings }: FeedStatus): string[] =>
  lastRun?.state === 'running' ? countWords(lastRun.counts, settings) : []

import { fromFailure, SluiceError } from '../contract/errors.ts'
import type { FeedSettings } from '../contract/feeds/feed.ts'
import type { Secrets } from '../engine/feeds/kind.ts'
import { kindOf } from '../engine/feeds/kinds.ts'
import { runFeed } from '../engine/feeds/run.ts'
import { findSecrets } from '../engine/feeds/secrets.ts'
import { workspaceHome } from '../engine/workspace/home.ts'
import { Workspace } from '../engine/workspace/workspace.ts'
import { EXIT, printNotices, say, terminalMeter } from './terminal.ts'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** The first signal asks for an orderly stop, and a second ends the process. */
function stopSignal(): AbortSignal {
  const stop = new AbortController()
  function interrupt(): void {
    for (const signal of SIGNALS) process.off(signal, interrupt)
    say('Stopping…')
    stop.abort()
  }
  for (const signal of SIGNALS) process.on(signal, interrupt)
  return stop.signal
}

/** Runs a feed, says what was done, and sets the exit status. `secrets` go before the environment's. */
export async function runFeedAloud(
  { id, settings }: { id: string; settings: FeedSettings },
  { once = false, secrets: given }: { once?: boolean; secrets?: Secrets } = {},
): Promise<void> {
  const home = workspaceHome()
  const secrets = { ...(await findSecrets((await kindOf(settings)).reach(settings).secrets)), ...given }
  const workspace = new Workspace(home)
  const folder = workspace.newWorkFolder()
  const run = await runFeed(
    { id, settings, startedBy: 'command', once, home, secrets, folder },
    { meter: terminalMeter(), signal: stopSignal(), onNotice: (notice) => printNotices([notice]) },
  ).finally(() => {
    workspace.scratch.remove(folder)
    workspace.close()
  })
  if (run.failure) throw fromFailure(run.failure)
  if (run.summary) say(run.summary)
  if (run.state === 'stopped' && settings.kind !== 'collect')
    throw new SluiceError('cancelled', 'The run was stopped before its end.')
  if (run.counts.setAside) process.exitCode = EXIT.setAside
}

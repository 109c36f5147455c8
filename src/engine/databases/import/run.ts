import { existsSync, mkdirSync, renameSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Notice } from '../../../contract/dataset.ts'
import { SluiceError } from '../../../contract/errors.ts'
import type { FeedOutcome } from '../../../contract/feeds/feed.ts'
import type { ImportSettings, Incremental } from '../../../contract/feeds/import.ts'
import { type FormatChoice, outputExtension } from '../../../contract/recipe.ts'
import type { RunContext } from '../../feeds/kind.ts'
import { withFeedLock } from '../../feeds/lock.ts'
import { counted } from '../../text/words.ts'
import { ImportFolder } from './folder.ts'
import type { Batch, Increment } from './increment.ts'
import { readBatch } from './read.ts'
import { identityOf, START_OVER, type State, stateToContinue } from './state.ts'

/** What the rows are read into. */
const NATIVE: FormatChoice = { format: 'parquet', codec: 'zstd' }

const isNative = ({ format, codec }: FormatChoice): boolean =>
  format === NATIVE.format && codec === NATIVE.codec

async function inFormat(
  file: string,
  { format, codec }: FormatChoice,
  { work }: ImportFolder,
  { meter }: RunContext,
): Promise<{ path: string; notices: Notice[] }> {
  if (isNative({ format, codec })) return { path: file, notices: [] }
  const { convert } = await import('../../export/convert.ts')
  const [path, staging] = [join(work, 'converted'), join(work, 'staging')]
  mkdirSync(staging)
  const { caveats } = await convert(
    { version: 1, sources: [{ path: file }], read: {}, output: { path, format, codec } },
    staging,
    meter,
  )
  return {
    path,
    notices: caveats.map(({ column, level, message }) => ({
      level: level === 'lossy' ? 'warning' : 'info',
      message: column ? `${column}: ${message}` : message,
    })),
  }
}

async function incrementOf(
  batch: Batch,
  { incremental }: ImportSettings,
  folder: ImportFolder,
  { scratch, meter, signal }: RunContext,
  ...earlier: [serial: number, before?: State, table?: string]
): Promise<Increment> {
  if (!incremental) return { file: batch.file, added: batch.rowCount, changed: 0, known: [] }
  const [{ Database, JOB_MEGABYTES }, { findIncrement }] = await Promise.all([
    import('../../query/database.ts'),
    import('./increment.ts'),
  ])
  const database = await Database.open(join(scratch, 'spill'), JOB_MEGABYTES)
  return findIncrement({ database, folder, meter, signal }, batch, incremental, ...earlier).finally(() =>
    database.close(),
  )
}

function appendNotices(
  { key }: Batch,
  { changed }: Increment,
  folder: ImportFolder,
  before?: State,
): Notice[] {
  const gone = before?.parts.filter((name) => !existsSync(join(folder.path, name))).length ?? 0
  const messages = [
    !before &&
      key.length === 0 &&
      'With no key, rows are told apart by all their values, so one that changes within the overlap is added again.',
    changed > 0 &&
      `${counted(changed, 'row')} changed after being imported. An append leaves those as they were; a merge would replace them.`,
    gone > 0 &&
      `The folder has lost ${counted(gone, 'part')}, whose rows are imported again only if you start over.`,
  ]
  return messages.flatMap((message) => (message ? { level: 'info', message } : []))
}

/** Fails if reading every row again would not tell which are new. */
function catchingUp(late: number, { mode, checkColumn }: Incremental, { key, keepsEveryKey }: State): Notice {
  const words = `${counted(late, 'row')} came later than the overlap allows for`
  if (key.length > 0 && (mode === 'merge' || keepsEveryKey || !key.includes(checkColumn)))
    return { level: 'info', message: `${words}, so every row was read to find what is new.` }
  throw new SluiceError('changed', `${words}, and cannot be told from the rows that were imported.`, {
    advice: `${START_OVER} With a key, later runs find such rows by themselves.`,
  })
}

async function runLocked(
  settings: ImportSettings,
  context: RunContext,
  folder: ImportFolder,
): Promise<FeedOutcome> {
  const { sink, incremental, startOver } = settings
  const choice = sink.to === 'folder' ? sink : NATIVE
  const isMerge = incremental?.mode === 'merge'
  const found = folder.state()
  let before = stateToContinue(found, settings, context.stateFolder)
  let table =
    before && isMerge
      ? isNative(choice)
        ? join(folder.path, before.parts[0])
        : join(folder.own, before.known[0])
      : undefined
  if (table && !existsSync(table)) before = table = undefined
  const serial = (found?.serial ?? 0) + 1

  async function readFrom(start?: string): Promise<[Batch & { notices: Notice[] }, Increment]> {
    const batch = await readBatch(
      settings,
      context,
      join(folder.work, 'read'),
      before && { ...before, floor: start },
    )
    return [batch, await incrementOf(batch, settings, folder, context, serial, before, table)]
  }
  let [batch, increment] = await readFrom(before?.floor)
  const ofLateRows = increment.late ? [catchingUp(increment.late, incremental!, before!)] : []
  if (increment.late) [batch, increment] = await readFrom()

  const { file, added, last, floor, census } = increment
  const replaced = isMerge ? increment.changed : 0
  const notices = [
    ...ofLateRows,
    ...batch.notices,
    ...(incremental?.mode === 'append' ? appendNotices(batch, increment, folder, before) : []),
  ]
  const upTo = last === undefined ? '' : ` The last value of ${incremental!.checkColumn} is ${last}.`
  if (before && added + replaced === 0) {
    // A count from before rows were deleted would hide as many late ones.
    if (floor === before.floor) folder.amend({ ...before, census })
    return { counts: { rows: 0 }, summary: `No new rows.${upTo}`, notices }
  }

  const output = await inFormat(file, choice, folder, context)
  // A merge needs the table's types, which not every format keeps.
  const known = isMerge && !isNative(choice) ? [`table-${serial}`] : increment.known
  if (known !== increment.known) renameSync(file, join(folder.own, known[0]))
  const earlier = before && !isMerge ? before.parts : []
  const part = `part-${String(earlier.length + 1).padStart(6, '0')}.${outputExtension(choice.format, choice.codec).replace(/^\./, '')}`
  const bytes = statSync(output.path).size
  context.signal.throwIfAborted()
  folder.publish(output.path, {
    ...{ version: 1, feed: context.stateFolder, identity: identityOf(settings), serial },
    ...{ startOver: Math.max(startOver ?? 0, found?.startOver ?? 0), parts: [...earlier, part] },
    ...{
      rowCount: (before?.rowCount ?? 0) + added,
      columns: batch.columns,
      key: batch.key,
      last,
      floor,
      known,
      census,
      keepsEveryKey: !before || before.keepsEveryKey,
    },
  })
  const done = before
    ? `Added ${counted(added, 'row')}${isMerge ? ` and replaced ${counted(replaced, 'row')}` : ''}`
    : `Imported ${counted(added, 'row')}`
  return {
    counts: { rows: added + replaced, files: 1, bytes },
    summary: `${done}.${upTo}`,
    notices: [...notices, ...output.notices],
  }
}

export function runImport(settings: ImportSettings, context: RunContext): Promise<FeedOutcome> {
  const folder = new ImportFolder(settings.sink.to === 'folder' ? settings.sink.path : context.datasetFolder)
  mkdirSync(folder.own, { recursive: true })
  // Two feeds, or two workspaces, may name one folder.
  return withFeedLock({ root: folder.own }, async () => {
    folder.startWork()
    return runLocked(settings, context, folder).finally(() => folder.tidy())
  })
}

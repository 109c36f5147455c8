import { copyFile, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Notice } from '../../../contract/dataset.ts'
import type { Ingest, Ingested } from '../../ingest/ingest.ts'
import type { TextTable } from '../../ingest/ingest-text.ts'
import { findFileDates, inputFiles, refuseIfChanged } from '../../ingest/input-files.ts'
import type { Input } from '../../ingest/table.ts'
import { joinFingerprints, outwaitClock } from '../../workspace/fingerprint.ts'
import { type ClusterParts, outlineOf, sparkPathOf } from '../table.ts'
import type { ClusterAccess } from './access.ts'
import type { Connect } from './executors.ts'
import { type ResultOf, Run } from './run.ts'
import { loadOf, partName, type Share, type SharedFile, sharesOf } from './shares.ts'
import type { Common } from './sources.ts'

const READ_BY_ONE: Notice = {
  level: 'info',
  message:
    'One executor read all the files, since they declare their types and a column’s type had to be found from its values.',
}

/** An ingest, with its files shared out among tasks. */
export interface Spread {
  run: Run
  job: Ingest
  common: Common
  files: SharedFile[]
  shares: Share[]
}

export interface SpreadTable extends TextTable, Pick<ClusterParts, 'parts'> {
  outline: Uint8Array
}

/** A category in a bucket names its objects by their URLs. An object that was opened alone has a copy here. */
async function sharedFiles(sources: Input[], { objects }: ClusterAccess): Promise<SharedFile[]> {
  if (sources.every(({ path }) => objects[path]?.url === path))
    return sources.map(({ path, name, date = null }) => {
      const object = objects[path]
      return {
        source: { path },
        name: name!,
        date,
        size: object.bytes,
        stamp: String(object.version),
        object,
      }
    })
  return Promise.all(
    (await inputFiles(sources)).map(async (file) => ({
      ...file,
      object: objects[file.source.path],
      modifiedAt: (await stat(file.source.path)).mtimeMs,
    })),
  )
}

/** Every core looks for the first file and for its turn of the others. */
async function check({ run, common, files }: Spread): Promise<ResultOf<'check'>> {
  const count = Math.min(run.cores, files.length)
  const turns = Map.groupBy(files, (_, place) => place % count)
  const tasks = [...turns].map(([turn, own]) => ({
    files: own.length,
    bytes: 0,
    input: turn === 0 ? { files: own, all: files } : { files: [files[0], ...own] },
  }))
  return (await run.tasks('check', common, tasks))[0]
}

async function readByOne({ run, job, common, files }: Spread): Promise<SpreadTable> {
  const name = partName(0)
  const task = { ...loadOf({ files }), input: { files, part: `${run.table}/${name}` } }
  const [{ beside, ...read }] = await run.tasks('whole', common, [task], 'Reading')
  for (const [file, location] of beside) {
    const path = await run.storage.fetch(location, job.folder)
    if (path === location) await copyFile(path, join(job.folder, file))
  }
  return { ...read, parts: [{ name, rows: read.table.rows.kept }] }
}

async function read(spread: Spread): Promise<SpreadTable> {
  const { isTyped, first } = await check(spread)
  if (first) spread.job.onPreview?.(first.preview)
  await spread.run.storage.makeFolder(spread.run.root, 'tables', spread.run.id)
  if (spread.shares.length === 1) return readByOne(spread)
  if (!isTyped) return (await import('./text.ts')).spreadText(spread, first)
  const merged = await (await import('./typed.ts')).spreadTyped(spread)
  if (merged) return merged
  const whole = await readByOne(spread)
  whole.table.notices.push(READ_BY_ONE)
  return whole
}

/** Reads sources into Parquet parts in a cluster's storage. `job.folder` gets all that a table has but its rows. */
export async function ingestOnCluster(
  job: Ingest,
  access: ClusterAccess,
  connect?: Connect,
): Promise<Ingested> {
  const { sources, options, folder, meter, countValues, signal } = job
  const files = await sharedFiles(sources, access)
  if (options.fileDateColumn && sources.every(({ date }) => date === undefined)) await findFileDates(files)
  await outwaitClock(files.filter(({ object }) => !object))
  const common = { options, countValues, isMerge: files.length > 1 || job.donors !== undefined }
  const fingerprint = joinFingerprints(files)
  await using run = await Run.start(access, { meter, signal, holder: folder, connect })
  // Also after a failure, since a change would be its real cause.
  const { table, profiles, parts, outline } = await read({
    run,
    job,
    common,
    files,
    shares: sharesOf(files, run.cores),
  }).finally(() => refuseIfChanged(files.filter(({ object }) => !object)))
  await writeFile(outlineOf(job), outline)
  run.keepTable()
  const onCluster = { cluster: access.cluster, folder: sparkPathOf(run.table), parts }
  return { table: { sourceBytes: fingerprint.size, ...table, onCluster }, profiles, fingerprint }
}

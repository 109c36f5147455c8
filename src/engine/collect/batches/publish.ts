import { copyFile, mkdir, rename } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import type { Notice } from '../../../contract/dataset.ts'
import type { Sink } from '../../../contract/feeds/sink.ts'
import { type FormatChoice, outputExtension } from '../../../contract/recipe.ts'
import { convert } from '../../export/convert.ts'
import type { Secrets } from '../../feeds/kind.ts'
import { parquetOf, type StoredTable } from '../../ingest/table.ts'
import { Meter } from '../../jobs/meter.ts'
import { makeDurable } from '../../workspace/durable.ts'
import type { Batch } from './prepare.ts'

export interface Outlet {
  sink: Sink
  datasetFolder: string
  secrets: Secrets
  signal: AbortSignal
}

/** A batch in the sink's format. */
export interface Part {
  path: string
  /** Below the sink's folder or prefix. */
  key: string
  notices: Notice[]
}

const PARQUET: FormatChoice = { format: 'parquet', codec: 'zstd' }

export async function encode(
  table: StoredTable,
  { name, at }: Batch,
  sink: Sink,
  folder: string,
): Promise<Part> {
  const { format, codec } = 'format' in sink ? sink : PARQUET
  const key = `received_date=${new Date(at).toISOString().slice(0, 10)}/${name}${outputExtension(format, codec)}`
  if (!('format' in sink)) return { path: parquetOf(table), key, notices: [] }
  const [path, staging] = [join(folder, basename(key)), join(folder, 'staging')]
  await mkdir(staging)
  const { caveats } = await convert(
    { version: 1, sources: [], read: {}, output: { path, format, codec } },
    staging,
    new Meter(),
    table,
  )
  return {
    path,
    key,
    notices: caveats.map(({ level, column, message }) => ({
      level: level === 'lossy' ? 'warning' : 'info',
      message: column ? `${column}: ${message}` : message,
    })),
  }
}

/** Readers of a partitioned folder pass over hidden files, so none sees half a part. */
async function place({ path, key }: Part, root: string): Promise<void> {
  const target = join(root, key)
  const hidden = join(dirname(target), `.${basename(target)}.partial`)
  await mkdir(dirname(target), { recursive: true })
  await copyFile(path, hidden)
  await makeDurable(hidden)
  await rename(hidden, target)
  await makeDurable(target)
}

/** Doing it twice leaves what doing it once does. */
export async function publish(
  table: StoredTable,
  { name }: Batch,
  part: Part,
  outlet: Outlet,
): Promise<void> {
  const { sink, datasetFolder, secrets, signal } = outlet
  switch (sink.to) {
    case 'dataset':
      return place(part, datasetFolder)
    case 'folder':
      return place(part, sink.path)
    case 's3':
      return (await import('../../s3/upload.ts')).uploadFile(
        sink.bucket,
        part.key,
        part.path,
        secrets,
        signal,
      )
    case 'table': {
      const { appendOnce } = await import('../../databases/load/append.ts')
      part.notices = (await appendOnce(sink.server, sink.table, table, name, secrets)).notices
    }
  }
}

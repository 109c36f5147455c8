import { createWriteStream } from 'node:fs'
import { mkdir, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { columnTypeOf, type Field } from '../../contract/data-type.ts'
import type { Layout, Notice } from '../../contract/dataset.ts'
import { SluiceError, toFailure } from '../../contract/errors.ts'
import { openSource } from '../bytes/open.ts'
import { chunksOf, peek } from '../bytes/reading.ts'
import { SeekableFile } from '../bytes/seekable.ts'
import { readFooter } from '../formats/parquet/footer.ts'
import { misleadsQueries } from '../formats/parquet/misread.ts'
import { int96UnitOf, planParquet } from '../formats/parquet/read.ts'
import { BEYOND_NANOSECONDS } from '../formats/parquet/read-logical.ts'
import { SIGNATURE_BYTES, typedFormatOf, type TypedSourceFormat } from '../formats/recognise.ts'
import type { TypedSource } from '../formats/typed-format.ts'
import { TYPED_FORMATS } from '../formats/typed-table.ts'
import { type TypedPool, typedPool } from '../threads/typed-pool.ts'
import type { TextIngest, TextTable } from './ingest-text.ts'
import type { InputFile } from './lot.ts'
import { DATA_FILE } from './table.ts'
import { transcode } from './transcode.ts'

/** A file as Parquet. Both `path` and `layout` are absent for an empty one. */
export interface ParquetInput extends InputFile {
  path?: string
  layout?: Layout
  notices: Notice[]
  /** Set if Sluice wrote that Parquet. */
  written?: { fields: Field[]; rowCount: number }
}

/** These formats are read at any place, so a file that is packed has to be copied out. */
async function unpack(
  job: TextIngest,
  place: number,
  copy: string,
): Promise<{ path: string; format: TypedSourceFormat; compression: string[] } | null> {
  const { source, name } = job.files[place]
  const raw = (place === 0 && job.opened) || (await openSource(source, job.pool))
  try {
    const [start, stream] = await peek(raw, SIGNATURE_BYTES)
    if (start.length === 0) return null
    const [format, { compression }] = [typedFormatOf(start), stream]
    if (!format) {
      throw new SluiceError(
        'usage',
        `${name} does not declare its types, so it cannot be merged with files that do.`,
        {
          advice: 'Convert it to Parquet first.',
        },
      )
    }
    if (compression.length > 0) await pipeline(chunksOf(stream, 1 << 20), createWriteStream(copy))
    return { path: compression.length > 0 ? copy : source.path, format, compression }
  } finally {
    await raw.close()
  }
}

/** Null for Parquet that DuckDB reads as it is, or that only DuckDB can explain. */
function planOwnReading(file: SeekableFile): TypedSource<unknown, unknown> | null {
  try {
    const footer = readFooter(file)
    return misleadsQueries(footer) ? planParquet(footer, int96UnitOf(footer)) : null
  } catch {
    return null
  }
}

async function toParquet(
  job: TextIngest,
  place: number,
  scratch: string,
  pool: () => TypedPool,
  done: number,
): Promise<ParquetInput> {
  const input = job.files[place]
  const [copy, path] = [join(scratch, `unpacked-${place}`), join(scratch, `part-${place}`)]
  const found = await unpack(job, place, copy)
  if (!found) return { ...input, notices: [] }
  const { format, compression } = found
  const asItIs = { ...input, path: found.path, layout: { format, compression, settings: {} }, notices: [] }
  using file = new SeekableFile(found.path, input.name)
  const source =
    format === 'parquet' ? planOwnReading(file) : await TYPED_FORMATS[format].reader!.open(file, job.options)
  if (!source) return asItIs
  const total = job.files.reduce((sum, { size }) => sum + size, 0)
  const onSlice = (bytes: number, rows: number): void =>
    job.meter.advance('Reading', (done += (bytes / file.size) * input.size) / total, bytes, rows)
  try {
    const written = await transcode(format, file, source, path, pool(), onSlice)
    const { readerSchema } = format === 'avro' ? job.options : {}
    const layout = { format, compression: [...compression, ...source.codecs], settings: { readerSchema } }
    return { ...input, path, written, layout, notices: source.notices }
  } catch (error) {
    if (toFailure(error).message === BEYOND_NANOSECONDS) return asItIs
    throw error
  }
}

/** With no examples, which only the window shows. */
function declaredTable(
  { layout, notices }: ParquetInput,
  { fields, rowCount }: NonNullable<ParquetInput['written']>,
): TextTable['table'] {
  return {
    layout: layout!,
    columns: fields.map(({ name, type }) => ({
      name,
      sourceName: name,
      type: columnTypeOf(type),
      reason: 'The file declares it.',
      examples: [],
      missingMarkers: [],
    })),
    rows: { read: rowCount, kept: rowCount, setAside: 0 },
    setAside: [],
    notices,
    inPlace: null,
  }
}

/** Reads files that declare their types. Each becomes Parquet, unless it is that already. */
export async function ingestTyped(job: TextIngest): Promise<TextTable> {
  const scratch = join(job.folder, 'scratch')
  await mkdir(scratch)
  let pool: TypedPool | undefined
  const startPool = (): TypedPool =>
    (pool ??= typedPool(job.files.reduce((most, { size }) => Math.max(most, size), 0)))
  try {
    const inputs: ParquetInput[] = []
    let done = 0
    for (const [place, { size }] of job.files.entries())
      inputs.push(await toParquet(job, place, scratch, startPool, (done += size) - size))
    const [first] = inputs
    const { columns = {}, fileColumn, fileDateColumn } = job.options
    const isPlain = !job.isMerge && !fileColumn && !fileDateColumn && Object.keys(columns).length === 0
    // A conversion then need not wait for DuckDB to load.
    if (isPlain && first.written && !job.countValues) {
      await rename(first.path!, join(job.folder, DATA_FILE))
      return { table: declaredTable(first, first.written), profiles: new Map() }
    }
    const { storeParquet } = await import('./store-parquet.ts')
    return { table: await storeParquet(job, inputs, scratch), profiles: new Map() }
  } finally {
    await pool?.close()
    await rm(scratch, { recursive: true, force: true })
  }
}

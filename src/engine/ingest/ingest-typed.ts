import { createWriteStream } from 'node:fs'
import { mkdir, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { Column } from '../../contract/columns.ts'
import { columnTypeOf, type Field } from '../../contract/data-type.ts'
import type { Layout, Notice } from '../../contract/dataset.ts'
import { SluiceError, toFailure } from '../../contract/errors.ts'
import { openSource } from '../bytes/open.ts'
import { chunksOf, peek } from '../bytes/reading.ts'
import { SeekableFile } from '../bytes/seekable.ts'
import { readFooter } from '../formats/parquet/footer.ts'
import { isPlainTable, misleadsQueries } from '../formats/parquet/misread.ts'
import { int96UnitOf, planParquet } from '../formats/parquet/read.ts'
import { BEYOND_NANOSECONDS } from '../formats/parquet/read-logical.ts'
import { SIGNATURE_BYTES, typedFormatOf, type TypedSourceFormat } from '../formats/recognise.ts'
import type { TypedSource } from '../formats/typed-format.ts'
import { inOrder } from '../threads/in-order.ts'
import { type TypedPool, typedPool } from '../threads/typed-pool.ts'
import type { TextIngest, TextTable } from './ingest-text.ts'
import type { InputFile } from './lot.ts'
import type { TypedCheckpoints } from './resume-typed.ts'
import { DATA_FILE } from './table.ts'

const SMALL_FILE_BYTES = 8 << 20
const FILES_AHEAD = 8

/** A file as Parquet. Both `path` and `layout` are absent for an empty one. */
export interface ParquetInput extends InputFile {
  path?: string
  layout?: Layout
  notices: Notice[]
  /** Set if Sluice wrote that Parquet. */
  fields?: Field[]
  /** Set for other Parquet that DuckDB would describe with these columns, and has nothing to say about. */
  plain?: { fields: Field[]; codecs: string[] }
  /** Files with one `schema` have the same columns. Absent if the footer is beyond our reader. */
  contents?: { schema: string; rowCount: number }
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

/** A footer that we cannot read is left to DuckDB, which may, or else says why not. */
function lookAtFooter(
  file: SeekableFile,
): Pick<ParquetInput, 'contents' | 'plain'> & { source?: TypedSource<unknown, unknown> } {
  try {
    const footer = readFooter(file)
    const rowCount = footer.row_groups.reduce((sum, group) => sum + Number(group.num_rows), 0)
    const source = misleadsQueries(footer) ? planParquet(footer, int96UnitOf(footer)) : undefined
    return {
      contents: { schema: JSON.stringify(footer.schema), rowCount },
      source,
      plain: isPlainTable(footer) ? planParquet(footer, 'us') : undefined,
    }
  } catch {
    return {}
  }
}

/** With no examples, which only the window's schema shows. */
function declaredColumn({ name, type }: Field): Column {
  const reason = 'The file declares it.'
  return { name, sourceName: name, type: columnTypeOf(type), reason, examples: [], missingMarkers: [] }
}

/** `advance` hears of the share of the file that is done, and of its bytes and rows. */
async function toParquet(
  job: TextIngest,
  place: number,
  scratch: string,
  pool: () => TypedPool,
  advance: (share: number, bytes: number, rows: number) => void,
): Promise<ParquetInput> {
  const input = job.files[place]
  const [copy, path] = [join(scratch, `unpacked-${place}`), join(scratch, `part-${place}`)]
  const found = await unpack(job, place, copy)
  if (!found) return { ...input, notices: [] }
  const { format, compression } = found
  using file = new SeekableFile(found.path, input.name)
  const { source, ...told }: ReturnType<typeof lookAtFooter> =
    format === 'parquet'
      ? lookAtFooter(file)
      : {
          source: await (
            await import('../formats/typed-table.ts')
          ).TYPED_FORMATS[format].reader!.open(file, job.options),
        }
  const asItIs = {
    ...input,
    path: found.path,
    layout: { format, compression, settings: {} },
    notices: [],
    ...told,
  }
  if (!source) return asItIs
  const { transcode } = await import('./transcode.ts')
  const { readerSchema, encoding } = job.options
  const settings = format === 'avro' ? { readerSchema } : format === 'sequencefile' ? { encoding } : {}
  const layout = { format, compression: [...compression, ...source.codecs], settings }
  const onPreview = place === 0 ? job.onPreview : undefined
  try {
    const { fields, rowCount } = await transcode(
      format,
      file,
      source,
      path,
      pool(),
      (bytes, rows) => advance(bytes / file.size, bytes, rows),
      onPreview && ((fields, rows) => onPreview({ layout, columns: fields.map(declaredColumn), rows })),
    )
    return {
      ...input,
      path,
      fields,
      contents: { schema: JSON.stringify(fields), rowCount },
      layout,
      notices: source.notices,
    }
  } catch (error) {
    if (toFailure(error).message === BEYOND_NANOSECONDS) return asItIs
    throw error
  }
}

function declaredTable({ layout, notices, contents }: ParquetInput, fields: Field[]): TextTable['table'] {
  const { rowCount } = contents!
  return {
    layout: layout!,
    columns: fields.map(declaredColumn),
    rows: { read: rowCount, kept: rowCount, setAside: 0 },
    setAside: [],
    notices,
    inPlace: null,
  }
}

/** Each file becomes Parquet in `scratch`, unless it is that already. */
export async function toParquetInputs(
  job: TextIngest,
  scratch: string,
  checkpoints?: TypedCheckpoints,
): Promise<ParquetInput[]> {
  let pool: TypedPool | undefined
  const total = job.files.reduce((sum, { size }) => sum + size, 0)
  const startPool = (): TypedPool => (pool ??= typedPool(total))
  let done = 0
  const readAnew = (place: number): Promise<ParquetInput> =>
    toParquet(job, place, checkpoints?.folder ?? scratch, startPool, (share, bytes, rows) =>
      job.meter.advance('Reading', (done += share * job.files[place].size) / total, bytes, rows),
    )
  const read = (place: number): Promise<ParquetInput> =>
    checkpoints?.inputAt(place, () => readAnew(place)) ?? readAnew(place)
  try {
    const inputs: ParquetInput[] = []
    // A large file keeps all threads busy by itself, and takes memory for each.
    const ahead = job.files.every(({ size }) => size < SMALL_FILE_BYTES) ? FILES_AHEAD : 0
    for await (const [, input] of inOrder(job.files.keys(), ahead, read)) inputs.push(input)
    return inputs
  } finally {
    await pool?.close()
  }
}

/** Reads files that declare their types. */
export async function ingestTyped(job: TextIngest): Promise<TextTable> {
  const scratch = join(job.folder, 'scratch')
  await mkdir(scratch)
  await using checkpoints = job.keepIn
    ? await (await import('./resume-typed.ts')).TypedCheckpoints.open(job.keepIn, job)
    : undefined
  try {
    const inputs = await toParquetInputs(job, scratch, checkpoints)
    const [first] = inputs
    const { columns = {}, fileColumn, fileDateColumn } = job.options
    const isPlain = !job.isMerge && !fileColumn && !fileDateColumn && Object.keys(columns).length === 0
    // A conversion then need not wait for DuckDB to load.
    if (isPlain && first.fields && !job.countValues) {
      await rename(first.path!, join(job.folder, DATA_FILE))
      return { table: declaredTable(first, first.fields), profiles: new Map() }
    }
    if (isPlain && first.plain && first.path === first.source.path && !job.countValues) {
      const layout = { ...first.layout!, compression: first.plain.codecs.toSorted() }
      const table = declaredTable({ ...first, layout }, first.plain.fields)
      return { table: { ...table, inPlace: first.path }, profiles: new Map() }
    }
    const { storeParquet } = await import('./store-parquet.ts')
    const table = await storeParquet(job, inputs, scratch)
    table.notices.unshift(...(checkpoints?.notices() ?? []))
    return { table, profiles: new Map(), kept: checkpoints?.folders() }
  } finally {
    await rm(scratch, { recursive: true, force: true })
  }
}

import { createWriteStream } from 'node:fs'
import { mkdtemp, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { DuckDBType } from '@duckdb/node-api'
import type { Column } from '../../contract/columns.ts'
import { SluiceError } from '../../contract/errors.ts'
import { openFile } from '../bytes/file.ts'
import { chunksOf } from '../bytes/reading.ts'
import { SeekableFile } from '../bytes/seekable.ts'
import type { OpenSource } from '../bytes/stream.ts'
import { commonType } from '../formats/parquet/common-type.ts'
import { columnType, describeParquet, parquetSchema } from '../formats/parquet/describe.ts'
import type { TypedSourceFormat } from '../formats/recognise.ts'
import { TYPED_FORMATS } from '../formats/typed-table.ts'
import type { Input } from '../ingest/table.ts'
import { transcode } from '../ingest/transcode.ts'
import { Database, JOB_MEGABYTES } from '../query/database.ts'
import { columnAt, cut, quoteText, readParquet, textForm } from '../query/sql.ts'
import { typedPool } from '../threads/typed-pool.ts'
import { type Heads, nameOf, type SampledColumn, type SeenFile } from './heads.ts'

const [SAMPLE_ROWS, SAMPLE_CHARACTERS] = [200, 120]
const MAX_UNPACKED_BYTES = 64 << 20
const AS_WRITTEN = { encoding: 'utf-8', delimiter: ',', quote: '"', skipLines: 0, headerRows: 0 }

interface Declared {
  column: Column
  /** The one that serves all files, if there is one. */
  type?: DuckDBType
  /** In any file. */
  isText: boolean
}

async function* withinLimit(stream: OpenSource): AsyncGenerator<Buffer> {
  let total = 0
  for await (const chunk of chunksOf(stream, 1 << 20)) {
    if ((total += chunk.length) > MAX_UNPACKED_BYTES) {
      throw new SluiceError(
        'limit',
        `It is packed, and holds over ${MAX_UNPACKED_BYTES >> 20} MB, too much to unpack for a probe.`,
        {
          advice: 'Open the category to see its columns.',
        },
      )
    }
    yield chunk
  }
}

/** Writes the first rows as Parquet, and gives the file's codecs. */
async function transcodeStart(
  format: Exclude<TypedSourceFormat, 'parquet'>,
  from: string,
  name: string,
  to: string,
): Promise<string[]> {
  using file = new SeekableFile(from, name)
  const source = await TYPED_FORMATS[format].reader!.open(file, {})
  const slices = []
  for await (const slice of source.slices) if (slices.push(slice)) break
  const pool = typedPool(slices[0]?.bytes ?? 0)
  await transcode(format, file, { ...source, slices }, to, pool, () => {}).finally(() => pool.close())
  return source.codecs
}

/** These files declare their types. Their first rows also go through `Heads` as text, for overrides and dates. */
export class ParquetHeads {
  private readonly folder: string
  private readonly database: Database
  /** By name in lower case. */
  private readonly declared = new Map<string, Declared>()

  private constructor(folder: string, database: Database) {
    this.folder = folder
    this.database = database
  }

  static async open(within: string): Promise<ParquetHeads> {
    const folder = await mkdtemp(join(within, 'heads-'))
    return new ParquetHeads(folder, await Database.open(join(folder, 'spill'), JOB_MEGABYTES))
  }

  /** The caller closes `stream`. */
  async add(input: Input, format: TypedSourceFormat, stream: OpenSource, heads: Heads): Promise<SeenFile> {
    const isPacked = stream.compression.length > 0
    // DuckDB remembers what it has read by path.
    const scratch = await mkdtemp(join(this.folder, 'file-'))
    const [own, text] = [isPacked ? join(scratch, 'unpacked') : input.path, join(scratch, 'text')]
    if (isPacked) await pipeline(withinLimit(stream), createWriteStream(own))
    const path = format === 'parquet' ? own : join(scratch, 'start')
    const codecs = format === 'parquet' ? undefined : await transcodeStart(format, own, nameOf(input), path)
    const { layout, columns, notices } = await describeParquet(this.database, path, nameOf(input))
    const schema = await parquetSchema(this.database, path)
    columns.forEach((column, place) => this.noteType(column, schema[place].type))
    const texts = columns.map(({ type }, place) => cut(textForm(columnAt(place), type), SAMPLE_CHARACTERS))
    const rows = `SELECT ${texts.join(', ')} FROM ${readParquet(path, columns.length)} LIMIT ${SAMPLE_ROWS}`
    await this.database.rows(
      `COPY (${rows}) TO ${quoteText(text)} (FORMAT csv, COMPRESSION none, HEADER false)`,
    )
    await heads.add(input, await openFile(text), { ...AS_WRITTEN, names: columns.map(({ name }) => name) })
    return {
      input,
      layout: { ...layout, format, compression: [...stream.compression, ...(codecs ?? layout.compression)] },
      notices,
    }
  }

  /** A column keeps its declared type, unless its options or a clash of types make an ingest read it again as text. */
  retype(sampled: SampledColumn): SampledColumn {
    const { name } = sampled.column
    const { column, type, isText } = this.declared.get(name.toLowerCase())!
    const isReread = Object.values({ ...sampled.options, leaveOut: false }).some(Boolean) || !(type || isText)
    if (isReread) return sampled
    return {
      ...sampled,
      column: { ...column, name, sourceName: name, type: type ? column.type : { kind: 'text' } },
    }
  }

  async close(): Promise<void> {
    this.database.close()
    await rm(this.folder, { recursive: true, force: true })
  }

  private noteType(column: Column, type: DuckDBType): void {
    const earlier = this.declared.get(column.name.toLowerCase())
    const common = earlier ? earlier.type && commonType(earlier.type, type) : type
    const isSame = !earlier || String(common) === String(earlier.type)
    const widened = common && {
      ...column,
      type: columnType(common),
      reason: 'It keeps the values of every file.',
    }
    this.declared.set(column.name.toLowerCase(), {
      column: (isSame ? earlier?.column : widened) ?? column,
      type: common,
      isText: Boolean(earlier?.isText) || columnType(type).kind === 'text',
    })
  }
}

import { mkdtemp, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import type { Field } from '../../contract/data-type.ts'
import type { ColumnRead } from '../../contract/format-comparison.ts'
import { isTextFormat, type OutputFormat, type ReadOptions } from '../../contract/recipe.ts'
import { listMembers } from '../bytes/open.ts'
import { SeekableFile } from '../bytes/seekable.ts'
import { elementNames } from '../export/xml-names.ts'
import { ITEMS, WHOLE } from '../formats/json/plan.ts'
import type { TypedReader } from '../formats/typed-format.ts'
import { TYPED_FORMATS } from '../formats/typed-table.ts'
import { ingest } from '../ingest/ingest.ts'
import { parquetOf, type StoredTable } from '../ingest/table.ts'
import { Meter } from '../jobs/meter.ts'
import { inlinePool } from '../threads/pool.ts'
import type { Batch } from '../vectors/vector.ts'
import { Average } from './average.ts'
import { ONE_COLUMN, parquetReader } from './one-column.ts'

/** Reads a file that was just written, on this thread. */
export interface ReadBack {
  reads: ColumnRead
  /** Gives the number of rows. */
  all(): Promise<number>
  /** Comes after `all`. */
  average(place: number): Promise<Average>
}

async function* batchesOf(reader: TypedReader, path: string): AsyncGenerator<Batch & { fields: Field[] }> {
  using file = new SeekableFile(path, path)
  const { fields, plan, slices } = await reader.open(file, {})
  for await (const { slice } of slices) {
    for await (const batch of reader.decode(file, plan, slice)) yield { ...batch, fields }
    // Lets an interrupt be heard.
    await setImmediate()
  }
}

async function rowsIn(batches: ReturnType<typeof batchesOf>): Promise<number> {
  let rows = 0
  for await (const { rowCount } of batches) rows += rowCount
  return rows
}

async function averageIn(batches: ReturnType<typeof batchesOf>): Promise<Average> {
  const average = new Average()
  for await (const { fields, columns } of batches) average.add(fields[0].type, columns[0])
  return average
}

/** What a probe would have to guess. */
const LAYOUTS: Partial<Record<OutputFormat, ReadOptions>> = {
  csv: { delimiter: ',', quote: '"', headerRows: 1, skipLines: 0 },
  tsv: { delimiter: '\t', quote: '"', headerRows: 1, skipLines: 0 },
  xlsx: { headerRows: 1, skipLines: 0 },
  xml: { recordPath: 'rows/row', rowElement: '' },
  json: { recordPath: ITEMS },
  jsonl: { recordPath: WHOLE },
}

function textReadBack(format: OutputFormat, path: string, fields: Field[], scratch: string): ReadBack {
  const written = fields.map(({ name }) => name)
  let found: string[] = []

  async function read<Result>(
    leftOut: string[],
    use: (table: StoredTable) => Promise<Result>,
  ): Promise<Result> {
    const sheets = format === 'xlsx' ? await listMembers(path, inlinePool) : null
    const folder = await mkdtemp(join(scratch, 'table-'))
    const { table } = await ingest({
      sources: sheets?.map(({ name }) => ({ path, member: name })) ?? [{ path }],
      options: {
        ...LAYOUTS[format],
        columns: Object.fromEntries(leftOut.map((name) => [name, { leaveOut: true }])),
      },
      folder,
      meter: new Meter(),
      countValues: false,
      pool: inlinePool,
    })
    return use({ ...table, folder }).finally(() => rm(folder, { recursive: true }))
  }

  return {
    reads: 'file',
    all: () =>
      read([], async ({ columns, rows }) => {
        found = columns.map(({ name }) => name)
        return rows.kept
      }),
    async average(place) {
      const name = (format === 'xml' ? elementNames(written) : written)[place]
      // A header's names are tidied as they are read, and XML has no element for a column without values.
      const kept = found.includes(name) ? name : found.length === written.length ? found[place] : undefined
      if (kept === undefined) return new Average()
      return read(
        found.filter((other) => other !== kept),
        (table) => averageIn(batchesOf(parquetReader([0]), parquetOf(table))),
      )
    },
  }
}

/** `fields` are those that were written. */
export function readBack(format: OutputFormat, path: string, fields: Field[], scratch: string): ReadBack {
  if (isTextFormat(format) || format === 'xlsx') return textReadBack(format, path, fields, scratch)
  const typed = format as keyof typeof ONE_COLUMN
  const { reads, reader } = ONE_COLUMN[typed]
  return {
    reads,
    all: () => rowsIn(batchesOf(typed === 'parquet' ? parquetReader() : TYPED_FORMATS[typed].reader!, path)),
    average: (place) => averageIn(batchesOf(reader(place), path)),
  }
}

import { createWriteStream, existsSync } from 'node:fs'
import { mkdir, rename, rm, stat } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { isNested } from '../../contract/columns.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { ColumnOptions } from '../../contract/recipe.ts'
import { chunksOf } from '../bytes/reading.ts'
import type { OpenSource } from '../bytes/stream.ts'
import { distinctNames } from '../columns/names.ts'
import { describeParquet, type Description, hasWrongStatistics } from '../formats/parquet/describe.ts'
import { Database, JOB_MEGABYTES } from '../query/database.ts'
import { columnAt, quoteName, quoteText, readParquet, ROW, textForm } from '../query/sql.ts'
import { ingestText, type TextIngest, type TextTable } from './ingest-text.ts'
import { DATA_FILE, REJECTS_FILE, REPLACED_FILE, sourceName } from './table.ts'
import { unusedOptions } from './verdict.ts'

/** Reads some columns again from their text, since DuckDB's casts would round. Each row's position comes first. */
async function readAsText(
  job: TextIngest,
  database: Database,
  from: string,
  { columns }: Description,
  places: number[],
  scratch: string,
): Promise<TextTable['table']> {
  const chosen = job.options.columns!
  const texts = places.map((place) => {
    const { name, type } = columns[place]
    const text = textForm(columnAt(place), type)
    if (chosen[name].readAs === 'text' || (!chosen[name].readAs && !isNested(type))) return text
    if (isNested(type))
      throw new SluiceError('usage', `${name} holds nested values, which can only be read as text.`)
    // With no line breaks, a misfit's line is its row.
    return `replace(${text}, chr(10), ' ')`
  })
  // It takes the source's name, which messages and listings use.
  const path = join(scratch, 'text', basename(sourceName(job.sources[0])))
  await mkdir(join(scratch, 'text'))
  // Fields that are not quoted make a dot the decimal mark, as it is in a number's text form.
  await database.rows(
    `COPY (SELECT ${ROW}, ${texts.join(', ')} FROM ${from}) TO ${quoteText(path)} (FORMAT csv, COMPRESSION none, HEADER false)`,
  )
  const names = distinctNames([...places.map((place) => columns[place].name), 'row'])
  const settings = { encoding: 'utf-8', delimiter: ',', quote: '"', skipLines: 0, headerRows: 0 }
  const options = {
    ...settings,
    names: [names.at(-1)!, ...names.slice(0, -1)],
    columns: Object.fromEntries(places.map((place) => [columns[place].name, chosen[columns[place].name]])),
  }
  const sizes = [(await stat(path)).size]
  const { table } = await ingestText({
    ...job,
    sources: [{ path }],
    sizes,
    options,
    folder: scratch,
    countValues: false,
    onPreview: undefined,
  })
  for (const file of [REJECTS_FILE, REPLACED_FILE]) {
    if (existsSync(join(scratch, file))) await rename(join(scratch, file), join(job.folder, file))
  }
  return table
}

/** Gives the table that results, and the query for its rows. */
async function applyOverrides(
  job: TextIngest,
  database: Database,
  from: string,
  described: Description,
  places: number[],
  scratch: string,
): Promise<[Description, string]> {
  const { columns } = described
  const named = (value: string, place: number): string => `${value} AS ${quoteName(columns[place].name)}`
  if (places.length === 0)
    return [
      described,
      `SELECT ${columns.map((_, place) => named(columnAt(place), place)).join(', ')} FROM ${from}`,
    ]
  const retyped = await readAsText(job, database, from, described, places, scratch)
  const newPlace = new Map(places.map((place, index) => [place, index + 1]))
  const values = columns.map((_, place) =>
    named(
      newPlace.has(place) ? `retyped.${columnAt(newPlace.get(place)!)}` : `source.${columnAt(place)}`,
      place,
    ),
  )
  const other = `(FROM ${readParquet(join(scratch, DATA_FILE), places.length + 1)}) AS retyped`
  const rows =
    retyped.rows.setAside === 0
      ? `POSITIONAL JOIN ${other}`
      : `JOIN ${other} ON retyped.c0 = source.${ROW} ORDER BY retyped.c0`
  const description = {
    ...retyped,
    layout: described.layout,
    columns: columns.map((column, place) =>
      newPlace.has(place) ? retyped.columns[newPlace.get(place)!] : column,
    ),
    notices: [...described.notices, ...retyped.notices],
  }
  return [description, `SELECT ${values.join(', ')} FROM ${from} ${rows}`]
}

/** A Parquet source stays where it is, unless it is packed, has overrides, or would mislead queries. */
export async function ingestParquet(job: TextIngest, stream: OpenSource): Promise<TextTable> {
  const [source] = job.sources
  const [scratch, ownCopy] = [join(job.folder, 'scratch'), join(job.folder, DATA_FILE)]
  const isPacked = stream.compression.length > 0
  const path = isPacked ? join(scratch, 'unpacked') : source.path
  const database = await Database.open(join(scratch, 'spill'), JOB_MEGABYTES)
  try {
    await mkdir(scratch)
    // Parquet is read from its end, so one inside an archive has to be copied out.
    if (isPacked) await pipeline(chunksOf(stream, 1 << 20), createWriteStream(path))
    let described = await describeParquet(database, path, sourceName(source))
    described.layout.compression.unshift(...stream.compression)
    described.notices.push(
      ...unusedOptions(
        job.options,
        described.columns.map(({ name }) => name),
      ),
    )
    const chosen = new Map<string, ColumnOptions>(Object.entries(job.options.columns ?? {}))
    const places =
      described.rows.kept === 0
        ? []
        : described.columns.flatMap(({ name }, place) =>
            Object.values(chosen.get(name) ?? {}).some(Boolean) ? [place] : [],
          )
    const mustRewrite = places.length > 0 || (await hasWrongStatistics(database, path))
    if (mustRewrite) {
      const [description, query] = await applyOverrides(
        job,
        database,
        readParquet(path, described.columns.length),
        described,
        places,
        scratch,
      )
      await database.rows(`COPY (${query}) TO ${quoteText(ownCopy)} (FORMAT parquet, COMPRESSION zstd)`)
      described = description
    } else if (isPacked) await rename(path, ownCopy)
    return { table: { ...described, inPlace: mustRewrite || isPacked ? null : path }, profiles: new Map() }
  } finally {
    database.close()
    await stream.close()
    await rm(scratch, { recursive: true, force: true })
  }
}

import { existsSync } from 'node:fs'
import { mkdir, rename } from 'node:fs/promises'
import { join } from 'node:path'
import { isNested } from '../../contract/columns.ts'
import { SluiceError } from '../../contract/errors.ts'
import { distinctNames } from '../columns/names.ts'
import type { Description } from '../formats/parquet/describe.ts'
import type { Database } from '../query/database.ts'
import { columnAt, quoteName, quoteText, readParquet, ROW, textForm } from '../query/sql.ts'
import { type FileFacts, readFileFacts } from './file-facts.ts'
import { ingestText, type TextIngest, type TextTable } from './ingest-text.ts'
import { inputFiles } from './input-files.ts'
import { DATA_FILE, type Input, REJECTS_FILE, REPLACED_FILE } from './table.ts'

/** Reads some columns again from their text, since DuckDB's casts would round. Each row's position comes first. */
async function readAsText(
  job: TextIngest,
  database: Database,
  from: string,
  { columns, rows: { kept } }: Description,
  places: number[],
  scratch: string,
  facts?: FileFacts,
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
  await mkdir(join(scratch, 'text'))
  // One text for each file, under its name, so that messages and listings give that file and its own row.
  const inputs: Input[] = []
  let start = 0
  for (const [place, { name }] of job.files.entries()) {
    const path = join(scratch, 'text', String(place))
    const rows = `${ROW} >= ${start} AND ${ROW} < ${(start += facts?.files[place].kept ?? kept)}`
    // Fields that are not quoted make a dot the decimal mark, as it is in a number's text form.
    await database.rows(
      `COPY (SELECT ${ROW}, ${texts.join(', ')} FROM ${from} WHERE ${rows}) TO ${quoteText(path)} (FORMAT csv, COMPRESSION none, HEADER false)`,
    )
    inputs.push({ path, name })
  }
  const names = distinctNames([...places.map((place) => columns[place].name), 'row'])
  const settings = { encoding: 'utf-8', delimiter: ',', quote: '"', skipLines: 0, headerRows: 0 }
  const options = {
    ...settings,
    names: [names.at(-1)!, ...names.slice(0, -1)],
    columns: Object.fromEntries(places.map((place) => [columns[place].name, chosen[columns[place].name]])),
  }
  const { table } = await ingestText({
    ...job,
    files: await inputFiles(inputs),
    donors: undefined,
    opened: undefined,
    options,
    folder: scratch,
    countValues: false,
    onPreview: undefined,
  })
  for (const file of [REJECTS_FILE, REPLACED_FILE]) {
    if (existsSync(join(scratch, file))) await rename(join(scratch, file), join(job.folder, file))
  }
  const { files } = await readFileFacts({ ...table, sourceBytes: 0, folder: scratch }, '')
  facts?.files.forEach((file, place) =>
    Object.assign(file, { kept: files[place].kept, setAside: files[place].setAside }),
  )
  return table
}

/** Gives the table that results, and the query for its rows. The counts in `facts` are brought up to date. */
export async function applyOverrides(
  job: TextIngest,
  database: Database,
  from: string,
  described: Description,
  places: number[],
  scratch: string,
  facts?: FileFacts,
): Promise<[Description, string]> {
  const { columns } = described
  const named = (value: string, place: number): string => `${value} AS ${quoteName(columns[place].name)}`
  const kept = <Item>(items: Item[]): Item[] =>
    items.filter((_, place) => !job.options.columns?.[columns[place].name]?.leaveOut)
  if (kept(columns).length === 0) throw new SluiceError('usage', 'Every column is left out.')
  if (places.length === 0) {
    const values = kept(columns.map((_, place) => named(columnAt(place), place)))
    return [{ ...described, columns: kept(columns) }, `SELECT ${values.join(', ')} FROM ${from}`]
  }
  const retyped = await readAsText(job, database, from, described, places, scratch, facts)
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
    columns: kept(
      columns.map((column, place) => (newPlace.has(place) ? retyped.columns[newPlace.get(place)!] : column)),
    ),
    notices: [...described.notices, ...retyped.notices],
  }
  return [description, `SELECT ${kept(values).join(', ')} FROM ${from} ${rows}`]
}

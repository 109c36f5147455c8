import { stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { isPartitioned, outputExtension, type Recipe } from '../../../contract/recipe.ts'
import { convert } from '../../export/convert.ts'
import { filesIn, MANIFEST } from '../../export/manifest.ts'
import type { Table } from '../../ingest/table.ts'
import type { Attempt } from './protocol.ts'

interface PartConversion extends Pick<Recipe, 'columns' | 'output'> {
  table: Table
  /** The folder that gets the files. */
  into: string
}

interface Part {
  location: string
  rows: number
  rowsBefore: number
  /** Of what is written, without its extension. */
  name: string
}

/** Writes one part in the output's format. Gives its files, of which partitions make several. */
async function convertPart(
  { table, columns, output, into }: PartConversion,
  { location, rows, rowsBefore, name }: Part,
  { storage, meter, fetch, newFolder }: Attempt,
): Promise<{ file: string; bytes: number }[]> {
  const [folder, staging] = [await newFolder(), await newFolder()]
  const path = join(folder, 'output')
  const part = {
    ...table,
    folder,
    rowsBefore,
    inPlace: await fetch(location),
    rows: { read: rows, kept: rows, setAside: 0 },
  }
  await convert(
    { version: 1, sources: [], read: {}, columns, output: { ...output, path } },
    staging,
    meter,
    part,
  )
  const files = isPartitioned(output) ? (await filesIn(path)).filter((file) => file !== MANIFEST) : ['']
  const written = []
  for (const file of files) {
    const folders = dirname(file) === '.' ? [] : dirname(file).split('/')
    const own = name + outputExtension(output.format, output.codec)
    written.push({ file: [...folders, own].join('/'), bytes: (await stat(join(path, file))).size })
    await storage.move(join(path, file), `${await storage.makeFolder(into, ...folders)}/${own}`)
  }
  return written
}

export const convertTasks = { convert: convertPart }

import { createWriteStream } from 'node:fs'
import { PassThrough } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { createGzip, createZstdCompress } from 'node:zlib'
import type { Output } from '../../contract/recipe.ts'
import type { Meter } from '../jobs/meter.ts'
import type { Database } from '../query/database.ts'
import { lineFormat } from './lines.ts'
import { textSlices } from './text-slices.ts'
import type { Selected } from './write.ts'

const PIECE = { highWaterMark: 1 << 20, chunkSize: 1 << 20 }
const CODECS = {
  none: () => new PassThrough(PIECE),
  gzip: () => createGzip(PIECE),
  zstd: () => createZstdCompress(PIECE),
}

/** Gives the number of rows. */
export async function writeText(
  database: Database,
  table: Selected,
  output: Output,
  path: string,
  folder: string,
  meter: Meter,
): Promise<number> {
  const format = lineFormat(
    output,
    table.columns.map(({ name }) => name),
  )
  let written = 0
  const slices = textSlices(
    database,
    table,
    (isFirst) => format.line(table.columns, isFirst),
    folder,
    ({ rows, bytes, fraction }) => {
      written += rows
      meter.advance('Writing', fraction, bytes, rows)
    },
  )
  async function* text(): AsyncGenerator<Buffer> {
    yield Buffer.from(format.start)
    yield* slices
    yield Buffer.from(format.end)
  }
  try {
    await pipeline(text, CODECS[output.codec as keyof typeof CODECS](), createWriteStream(path, PIECE))
  } finally {
    await slices.return(undefined)
  }
  return written
}

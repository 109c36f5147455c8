import { SeekableFile } from '../../src/engine/bytes/seekable.ts'
import { convert } from '../../src/engine/export/convert.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { fromPlain, toPlain } from '../../src/engine/vectors/plain-values.ts'
import { fileOf, newFolder } from '../engine/helpers.ts'
import { USED_MEMORY } from './tables.ts'

/** As the pipeline reads, with plans and slices copied as they would be for a thread. */
export async function readTable({ reader }, path, options = {}) {
  using file = new SeekableFile(path, 'input')
  const { fields, plan, slices, notices, codecs } = await reader.open(file, options)
  const [batches, batchRows] = [[], []]
  let sliceCount = 0
  for await (const { slice } of slices) {
    sliceCount++
    for await (const batch of reader.decode(file, structuredClone(plan), structuredClone(slice))) {
      batches.push(fields.map(({ type }, place) => toPlain(type, structuredClone(batch.columns[place]))))
      batchRows.push(batch.rowCount)
    }
  }
  const columns = fields.map((_, place) => batches.flatMap((batch) => batch[place]))
  return { fields, columns, notices, codecs, batchRows, sliceCount }
}

export async function writeTable({ writer }, { fields, columns }, output, batchRows = Infinity) {
  const { plan, header } = await writer.start(fields, output)
  const [chunks, pieces] = [[header], []]
  let offset = header.length
  for (let start = 0; start < columns[0].length; start += batchRows) {
    const vectors = fields.map(({ type }, place) =>
      fromPlain(type, columns[place].slice(start, start + batchRows)),
    )
    const rowCount = vectors[0].length
    const { parts, facts } = await writer.encode(
      { rowCount, columns: vectors },
      structuredClone(plan),
      start,
      USED_MEMORY,
    )
    const bytes = Buffer.concat(parts)
    chunks.push(bytes)
    pieces.push({ offset, length: bytes.length, rowCount, facts })
    offset += bytes.length
  }
  return fileOf(Buffer.concat([...chunks, await writer.finish(plan, pieces, offset)]))
}

export async function anatomyOf({ describe }, path) {
  using file = new SeekableFile(path, 'input')
  return await describe(file)
}

export async function converted(path, format, codec) {
  const output = { path: `${newFolder()}/out`, format, codec }
  return (await convert({ version: 1, sources: [{ path }], read: {}, output }, newFolder(), new Meter())).path
}

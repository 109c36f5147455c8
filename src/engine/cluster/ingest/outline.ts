import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js'
import { writeMetadata } from 'hyparquet-writer/src/metadata.js'
import { SeekableFile } from '../../bytes/seekable.ts'
import { readFooter } from '../../formats/parquet/footer.ts'
import { MAGIC } from '../../formats/parquet/write.ts'

/** A Parquet file with the schema of the one at `path`, and no rows. */
export function outlineBytes(path: string): Uint8Array {
  using file = new SeekableFile(path, path)
  const footer = readFooter(file)
  // The library writes an integer's width in a form that readers refuse, and the older annotation says the same.
  const schema = footer.schema.map(({ logical_type: logical, ...element }) =>
    logical?.type === 'INTEGER'
      ? { ...element, converted_type: `${logical.isSigned ? '' : 'U'}INT_${logical.bitWidth}` as 'INT_8' }
      : { ...element, logical_type: logical },
  )
  const writer = new ByteWriter()
  writeMetadata(writer, { ...footer, schema, row_groups: [], num_rows: 0n })
  return Buffer.concat([MAGIC, writer.getBytes(), MAGIC])
}

import type { FileMetaData } from 'hyparquet'
import { MAX_DECIMAL_DIGITS } from '../../columns/numbers.ts'
import { int96UnitOf } from './read.ts'
import { isReadableCodec } from './read-pages.ts'
import { annotationOf, decimalOf } from './read-schema.ts'

/** Past this, a row group is too much to hold at once on each thread. */
export const MAX_GROUP_MEMORY = 300 << 20

/** Whether Sluice's own decoder gives the file's values in the types that DuckDB shows them in. */
export function isDecodable({ schema, row_groups: groups }: FileMetaData): boolean {
  const foreign = ['VARIANT', 'GEOMETRY', 'GEOGRAPHY', 'INTERVAL']
  return (
    !schema.some((element) => foreign.includes(annotationOf(element))) &&
    groups.every(({ columns }) =>
      columns.every(({ meta_data }) => meta_data && isReadableCodec(meta_data.codec)),
    )
  )
}

/** Whether DuckDB would refuse the file, or cut digits from its values, where Sluice's own decoder does not. */
export function misleadsQueries(footer: FileMetaData): boolean {
  const { schema, row_groups: groups } = footer
  const isMisread = schema.some(
    (element, place) =>
      (decimalOf(element)?.precision ?? 0) > MAX_DECIMAL_DIGITS ||
      (element.type === 'INT96' && int96UnitOf(footer) === 'ns') ||
      (element.converted_type === 'MAP' && schema[place + 1]?.num_children === 1),
  )
  const isRefused = groups.some(({ columns }) =>
    columns.some(
      ({ meta_data: chunk }) =>
        chunk?.type === 'FIXED_LEN_BYTE_ARRAY' && chunk.encodings?.includes('BYTE_STREAM_SPLIT'),
    ),
  )
  return (isMisread || isRefused) && isDecodable(footer)
}

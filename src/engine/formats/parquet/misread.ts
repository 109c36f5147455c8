import type { FileMetaData, SchemaElement } from 'hyparquet'
import { LIMITS } from '../../../contract/limits.ts'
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

const PLAIN_ANNOTATIONS = /^(|STRING|UTF8|DATE|DECIMAL|TIMESTAMP|INTEGER|U?INT_\d+)$/

/** Whether the footer alone tells the table: it has only everyday columns, under names that DuckDB keeps. */
export function isPlainTable(footer: FileMetaData): boolean {
  const columns = footer.schema.slice(1)
  const names = new Set(columns.map(({ name }) => name.toLowerCase()))
  const isEveryday = (element: SchemaElement): boolean =>
    !element.num_children &&
    element.repetition_type !== 'REPEATED' &&
    PLAIN_ANNOTATIONS.test(annotationOf(element)) &&
    /^[^\0\uFFFD]+$/.test(element.name) &&
    element.type !== 'INT96' &&
    // Such decimals may have wrong statistics.
    !(decimalOf(element) && element.type!.endsWith('BYTE_ARRAY'))
  return (
    columns.length > 0 &&
    columns.length <= LIMITS.columns &&
    names.size === columns.length &&
    columns.every(isEveryday) &&
    isDecodable(footer)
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

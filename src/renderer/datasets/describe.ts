import type { Dataset, Layout } from '../../contract/dataset.ts'
import { partitionedName } from '../../contract/partitions.ts'
import type { Source } from '../../contract/recipe.ts'
import { spellRange } from '../catalog/dates.ts'
import { fileName } from '../ui/format.ts'

export const FORMAT_NAMES: Record<Layout['format'], string> = {
  delimited: 'Delimited text',
  xml: 'XML',
  json: 'JSON',
  parquet: 'Parquet',
  avro: 'Avro',
  orc: 'ORC',
  sequencefile: 'SequenceFile',
  arrow: 'Arrow',
  query: 'SQL query',
}

/** A sheet reaches the engine as delimited text, in an archive. */
export const isExcel = ({ compression }: Layout): boolean => compression.includes('xlsx')

export const formatName = (layout: Layout): string =>
  isExcel(layout) ? 'Excel' : FORMAT_NAMES[layout.format]

/** The archives and codecs around a table, but for a workbook's own. */
export const packingOf = (layout: Layout): string[] =>
  isExcel(layout) ? layout.compression.slice(0, layout.compression.indexOf('xlsx')) : layout.compression

/** As opposed to a format that declares its types. */
export const isReadAsText = ({ format }: Layout): boolean => ['delimited', 'xml', 'json'].includes(format)

/** The other formats declare all there is to know. */
export const hasReadSettings = (layout: Layout): boolean => isReadAsText(layout) || layout.format === 'avro'

export const SOURCE_PROBLEMS: Partial<Record<Dataset['sourceState'], string>> = {
  changed: 'The source has changed since it was read.',
  missing: 'The source is no longer where it was.',
}

export const sourceName = ({ path, member, parts, category, query }: Source): string =>
  query?.name ??
  (category
    ? `${category.name} · ${spellRange(category)}`
    : partitionedName({ path, parts }) ||
      fileName(member || path) + (parts?.length ? ` and ${parts.length} more` : ''))

export const sourceLocation = ({ path, member, category, query, cluster }: Source): string =>
  query
    ? `${query.name}: ${query.sql}`
    : [path, member, category?.name].filter(Boolean).join(' › ') + (cluster ? `, on ${cluster.url}` : '')

/** Says which of a category's files its last read had to take. */
export const lastUpdate = ({ notices }: Dataset): string | undefined =>
  notices.find(({ isUpdate }) => isUpdate)?.message

/** Such a dataset has no copy in the workspace, so it needs its source. */
export const isReadInPlace = ({ layout, storedBytes, source }: Dataset): boolean =>
  layout.format === 'parquet' && storedBytes === 0 && !source.cluster

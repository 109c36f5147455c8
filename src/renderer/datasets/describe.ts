import type { Dataset, Layout } from '../../contract/dataset.ts'
import type { Source } from '../../contract/recipe.ts'
import { fileName } from '../ui/format.ts'

export const FORMAT_NAMES: Record<Layout['format'], string> = {
  delimited: 'Delimited text',
  xml: 'XML',
  parquet: 'Parquet',
}

export const SOURCE_PROBLEMS: Partial<Record<Dataset['sourceState'], string>> = {
  changed: 'The source has changed since it was read.',
  missing: 'The source is no longer where it was.',
}

export const sourceName = ({ path, member }: Source): string => fileName(member || path)

export const sourceLocation = ({ path, member }: Source): string => (member ? `${path} › ${member}` : path)

/** Such a dataset has no copy in the workspace, so it needs its source. */
export const isReadInPlace = ({ layout, storedBytes }: Dataset): boolean =>
  layout.format === 'parquet' && storedBytes === 0

import type { Layout } from '../../contract/dataset.ts'
import type { ColumnOptions, ReadOptions } from '../../contract/recipe.ts'
import { looksLikeCode } from '../columns/decide.ts'
import { BY_CONVENTION } from '../columns/traits.ts'
import type { SampledColumn } from './heads.ts'

// Only what cannot cost a later file a value is made explicit. A number's type is not, since a later value may need a
// wider one, nor are title rows, a header or an encoding, which a later file may not share.

function explicitColumn(
  { decision, evidence, options, samples }: SampledColumn,
  dotIsDecimal: boolean,
): ColumnOptions {
  const { reading, type } = decision
  if (options.readAs) return {}
  // Codes stay text on a day when none starts with 0.
  const areCodes =
    samples.some(({ text }) => looksLikeCode(text)) && samples.every(({ text }) => /^\+?\d+$/.test(text))
  if (type.kind === 'text') return areCodes ? { readAs: 'text' } : {}
  // A file or a date range may hold no value that shows the convention.
  if (!reading || reading === 'boolean' || !(evidence.fits[reading]!.traits & BY_CONVENTION)) return {}
  if (reading === '.' || reading === ',') return dotIsDecimal ? {} : { decimalMark: reading }
  return { dateOrder: reading }
}

/** The options that make later files of text be read like these. */
export function explicitOptions(
  layouts: Layout[],
  columns: SampledColumn[],
  dotIsDecimal: boolean,
): ReadOptions {
  const [{ delimiter }] = layouts.map(({ settings }) => settings)
  // A header shows a file's delimiter, and a later file with another would be read as one column.
  const lackHeaders = layouts.every(({ settings }) => settings.headerRows === 0)
  const hasOneDelimiter =
    delimiter && columns.length > 1 && layouts.every(({ settings }) => settings.delimiter === delimiter)
  const ofColumns = columns
    .map((sampled) => [sampled.column.sourceName, explicitColumn(sampled, dotIsDecimal)] as const)
    .filter(([, options]) => Object.keys(options).length > 0)
  return {
    ...(lackHeaders && hasOneDelimiter && { delimiter }),
    ...(lackHeaders && { headerRows: 0 }),
    columns: Object.fromEntries(ofColumns),
  }
}

import { SluiceError } from '../../contract/errors.ts'
import {
  isDelimited,
  isPartitioned,
  OUTPUT_FORMATS,
  type OutputFormatFacts,
  type OutputSettings,
} from '../../contract/recipe.ts'
import { formatCount } from '../text/words.ts'

const RANGES = {
  rowGroupRows: { what: 'A row group', unit: 'rows', least: 1, most: 2 ** 24 },
  pageBytes: { what: 'A page', unit: 'bytes', least: 1024, most: 2 ** 26 },
}

/** Whether any of Parquet's own settings is made. */
export function isTuned(settings: OutputSettings): boolean {
  const { rowGroupRows, pageBytes, dictionary } = settings
  return (
    rowGroupRows !== undefined || pageBytes !== undefined || dictionary === false || isPartitioned(settings)
  )
}

/** Refuses what is wrong whatever the table, so that no source need be read first. */
export function checkSettings(settings: OutputSettings): void {
  const { format, codec, keyColumn, forSpreadsheets, missingAs } = settings
  const { label, codecs }: OutputFormatFacts = OUTPUT_FORMATS[format]
  if (!codecs.includes(codec))
    throw new SluiceError('usage', `The codec of ${label} can be ${codecs.join(' or ')}, but not ${codec}.`)
  if (format !== 'parquet' && isTuned(settings))
    throw new SluiceError('usage', 'Row groups, pages, dictionaries and partitions are set for Parquet only.')
  if (format !== 'sequencefile' && keyColumn !== undefined)
    throw new SluiceError('usage', 'Only a SequenceFile has a key column.')
  if (!isDelimited(format) && forSpreadsheets)
    throw new SluiceError('usage', 'Only CSV and TSV are written for spreadsheets.')
  if (!isDelimited(format) && missingAs !== undefined)
    throw new SluiceError(
      'usage',
      `${label} marks missing values itself. They are spelled only in CSV and TSV.`,
    )
  if (missingAs && /^ | $|[",\p{Cc}]/u.test(missingAs)) {
    throw new SluiceError(
      'usage',
      'The spelling of a missing value cannot hold a comma, a quote or a control character, or start or end with a space.',
    )
  }
  for (const [key, { what, unit, least, most }] of Object.entries(RANGES)) {
    const size = settings[key as keyof typeof RANGES] ?? least
    if (!Number.isInteger(size) || size < least || size > most) {
      const range = [least, most].map(formatCount).join(' to ')
      throw new SluiceError('usage', `${what} can have from ${range} ${unit}.`)
    }
  }
}

import { SluiceError } from '../contract/errors.ts'
import {
  choicesNamedBy,
  isTextFormat,
  type Output,
  OUTPUT_FORMATS,
  type OutputSettings,
} from '../contract/recipe.ts'
import { checkSettings } from '../engine/export/settings.ts'
import { located } from '../engine/s3/locations.ts'
import type { InputFlags } from './inputs.ts'

export interface ConvertFlags extends InputFlags, Partial<Omit<OutputSettings, 'pageBytes'>> {
  output: string
  force?: boolean
  column?: string[]
  pageSize?: number
}

/** Throws `missing` if the flags name no format. */
export function settingsOf(flags: ConvertFlags, missing: SluiceError): OutputSettings {
  const { flat, sort, forSpreadsheets, keyColumn, rowGroupRows, pageSize, dictionary, partitionBy } = flags
  const format = flags.format ?? (partitionBy && 'parquet')
  if (!format) throw missing
  const settings = {
    ...{ format, codec: flags.codec ?? OUTPUT_FORMATS[format].codecs[0] },
    ...{ flat, sort, forSpreadsheets, keyColumn, missingAs: flags.missingAs },
    ...{ rowGroupRows, pageBytes: pageSize, dictionary, partitionBy },
  }
  checkSettings(settings)
  return settings
}

/** The one output that `-o` names. The flags may add to what its name says, but not contradict it. */
export function outputOf(flags: ConvertFlags): Output {
  const { output: path } = flags
  const [named] = choicesNamedBy(path)
  const { format = named?.format, codec = named?.codec } = flags
  if (named && format !== named.format)
    throw new SluiceError('usage', `The name ${path} says ${named.format}, but --format says ${format}.`)
  if (named && isTextFormat(format) && codec !== named.codec)
    throw new SluiceError('usage', `The codec of ${path} can be ${named.codec}, but not ${codec}.`, {
      advice: 'End the name in .gz or .zst to pack text.',
    })
  const extensions = Object.values(OUTPUT_FORMATS).map(({ extension }) => `.${extension}`)
  const unnamed = new SluiceError('usage', `The name ${path} does not say which format to write.`, {
    advice: `End it in one of ${extensions.join(' ')}, or add --format. Text may also end in .gz or .zst.`,
  })
  return { ...settingsOf({ ...flags, format, codec }, unnamed), path: located(path), replace: flags.force }
}

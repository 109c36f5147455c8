import { useLocalStorage } from '@vueuse/core'
import { defineStore } from 'pinia'
import { type Failure, toFailure } from '../../contract/errors.ts'
import type { Job } from '../../contract/jobs.ts'
import {
  type Output,
  OUTPUT_FORMATS,
  type OutputCodec,
  outputExtension,
  type OutputFormat,
} from '../../contract/recipe.ts'
import { api, desktop } from '../connection/client.ts'
import { useJobs } from '../jobs/jobs.ts'
import { outputStem } from './output-name.ts'

const DEFAULT_CODECS = Object.fromEntries(
  Object.entries(OUTPUT_FORMATS).map(([format, { codecs }]) => [format, codecs[0]]),
) as Record<OutputFormat, OutputCodec>

export const suitsSpreadsheets = (format: OutputFormat): boolean => format === 'csv' || format === 'tsv'

/** The last choices made in the Convert dialog, and the calls behind it. */
export const useConversion = defineStore('conversion', () => {
  const jobs = useJobs()
  const format = useLocalStorage<OutputFormat>('convert-format', 'parquet')
  // Parquet is nearly always compressed and text seldom, so each keeps its own choice.
  const codecs = useLocalStorage<Record<OutputFormat, OutputCodec>>('convert-codecs', DEFAULT_CODECS, {
    mergeDefaults: true,
  })
  const forSpreadsheets = useLocalStorage('convert-for-spreadsheets', false)

  async function chooseOutput(datasetName: string): Promise<Output | null> {
    const codec = codecs.value[format.value]
    const target = await desktop.call(
      'chooseSaveTarget',
      outputStem(datasetName),
      outputExtension(format.value, codec),
    )
    return (
      target && {
        ...target,
        format: format.value,
        codec,
        forSpreadsheets: forSpreadsheets.value && suitsSpreadsheets(format.value),
      }
    )
  }

  async function start(datasetId: string, columns: string[], output: Output): Promise<Job | Failure> {
    try {
      const job = await api.convert(datasetId, columns, output)
      jobs.track(job)
      return job
    } catch (error) {
      return toFailure(error)
    }
  }

  return { format, codecs, forSpreadsheets, chooseOutput, start }
})

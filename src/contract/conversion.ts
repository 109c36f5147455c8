import type { Caveat, Field } from './data-type.ts'
import type { Failure } from './errors.ts'
import type { ComparisonRequest } from './format-comparison.ts'
import type { BatchItem, Job } from './jobs.ts'
import type { Output, OutputSettings, Source } from './recipe.ts'
import type { Step } from './steps.ts'

/** What a conversion will do, known before it starts. */
export interface ConversionPlan {
  /** The output's columns. */
  fields: Field[]
  /** Whether `flat` makes a difference. */
  hasStructs: boolean
  caveats: Caveat[]
  /** Why it cannot start. */
  refusal?: Failure
}

export interface BatchRequest {
  /** A file or a member is read for this batch alone. A dataset is written as it is stored. */
  inputs: ({ source: Source } | { datasetId: string })[]
  /** For the files and members, as `ReadOptions.nested`. */
  nested?: boolean
  settings: OutputSettings
  folder: string
  /** Without it, an input whose output exists fails. */
  replace?: boolean
}

export interface ConversionApi {
  planConversion(
    datasetId: string,
    columns: string[],
    settings: OutputSettings,
    steps?: Step[],
  ): Promise<ConversionPlan>
  /**
   * Writes all rows of the named columns of the steps' result. With `nested` for them, and no steps, reads the source
   * again and keeps each record's shape.
   */
  convert(datasetId: string, columns: string[] | 'nested', output: Output, steps?: Step[]): Promise<Job>
  /** Converts one input after another, each to an output of its own. One that fails does not stop the rest. */
  convertEach(request: BatchRequest): Promise<Job>
  batchItems(jobId: string): Promise<BatchItem[]>
  /** Cancels one input, whether it waits or runs. */
  cancelBatchItem(jobId: string, place: number): Promise<void>
  compareFormats(datasetId: string, request: ComparisonRequest): Promise<Job>
}

/** Each message once, with all the columns that it is about. The lossy come first. */
export function groupCaveats(caveats: Caveat[]): (Omit<Caveat, 'column'> & { columns: string[] })[] {
  return [...Map.groupBy(caveats, ({ level, message }) => level + message).values()]
    .map((alike) => ({
      level: alike[0].level,
      message: alike[0].message,
      columns: [...new Set(alike.flatMap(({ column }) => column ?? []))],
    }))
    .sort((a, b) => Number(b.level === 'lossy') - Number(a.level === 'lossy'))
}

import { chmod, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Caveat } from '../../../contract/data-type.ts'
import { fromFailure, SluiceError } from '../../../contract/errors.ts'
import type { Recipe } from '../../../contract/recipe.ts'
import type { Applied } from '../../export/apply-steps.ts'
import { chosenColumns } from '../../export/columns.ts'
import { STAGED_OUTPUT } from '../../export/destination.ts'
import { writeManifest } from '../../export/manifest.ts'
import { planOutput } from '../../export/plan.ts'
import { hasSteps, type StepsInput } from '../../export/steps-input.ts'
import type { Written } from '../../export/write-output.ts'
import { schemaParquetOf, type StoredTable } from '../../ingest/table.ts'
import type { Meter } from '../../jobs/meter.ts'
import { makeSharedFolder } from '../storage.ts'
import { type ClusterParts, locationOf, sparkPathOf } from '../table.ts'
import type { ClusterAccess } from './access.ts'
import { claim } from './claims.ts'
import type { Connect } from './executors.ts'
import { Run } from './run.ts'
import { partName } from './shares.ts'

export interface OnCluster {
  access: ClusterAccess
  signal?: AbortSignal
  connect?: Connect
}

/** Parts are written side by side, so only Spark can sort the whole: as one more step. */
function withSortAsStep(input: StepsInput, recipe: Recipe): [StepsInput, Recipe] {
  const { sort = [], ...output } = recipe.output
  const { steps = [], columns } = recipe
  if (sort.length === 0) return [input, recipe]
  const by = sort.map((key) => ({
    ...key,
    column: columns?.find(({ name }) => name === key.column)?.sourceName ?? key.column,
  }))
  const named = input.columns.map((column) =>
    hasSteps(steps) ? column : { ...column, name: column.sourceName },
  )
  return [
    { ...input, columns: named },
    { ...recipe, output, steps: [...steps, { kind: 'sort', by }] },
  ]
}

async function shape(
  run: Run,
  input: StepsInput,
  recipe: Recipe,
  staging: string,
  meter: Meter,
  signal?: AbortSignal,
): Promise<Applied> {
  const [{ applySteps }, { Clusters }] = await Promise.all([
    import('../../export/apply-steps.ts'),
    import('../query/clusters.ts'),
  ])
  const clusters = new Clusters(async () => run.access.secrets)
  const folder = sparkPathOf(`${run.work}/steps`)
  return applySteps(input, recipe, staging, meter, { clusters, folder, signal }).finally(() =>
    clusters.close(),
  )
}

async function requireWritable(run: Run, output: string, shown: string): Promise<void> {
  const tasks = Array.from({ length: run.cores }, () => ({ files: 0, bytes: 0, input: { output } }))
  const refusal = (await run.tasks('check', undefined, tasks)).find(({ unwritable }) => unwritable)
  if (!refusal) return
  throw new SluiceError(
    'usage',
    `The executor ${refusal.host} cannot write ${shown}. ${refusal.unwritable}`,
    {
      advice: `Choose a place that the executors reach, such as one in ${run.root}.`,
    },
  )
}

/** With no rows there may be no part, and the output must still say what its columns are. */
async function partsToWrite(
  run: Run,
  table: StoredTable,
  { folder, parts }: ClusterParts,
): Promise<{ location: string; rows: number }[]> {
  if (parts.length > 0)
    return parts.map(({ name, rows }) => ({ location: `${locationOf(folder)}/${name}`, rows }))
  await run.storage.put(schemaParquetOf(table), `${run.work}/outline`)
  return [{ location: `${run.work}/outline`, rows: 0 }]
}

/**
 * Has executors write a cluster's table as a folder of parts, to `STAGED_OUTPUT`. For an output in S3 that folder gets
 * only the manifest, which publishes the parts once it is uploaded.
 */
export async function stageOnCluster(
  given: StepsInput,
  asked: Recipe,
  staging: string,
  meter: Meter,
  { access, signal, connect }: OnCluster,
  onCaveats?: (caveats: Caveat[]) => void,
): Promise<{ shaped?: Applied; written: Written & { caveats: Caveat[] } }> {
  const [input, recipe] = withSortAsStep(given, asked)
  const { partsTo } = recipe.output
  const output = { ...recipe.output, inParts: false, partsTo: undefined, replace: false }
  const staged = join(staging, STAGED_OUTPUT)
  await chmod(staging, (await stat(dirname(staging))).mode)
  await makeSharedFolder(staged)
  await using run = await Run.start(access, { meter, signal, holder: staging, connect })
  const into = partsTo?.url ?? staged
  // An object cannot be renamed, so each run's have names of their own.
  const mark = partsTo ? `-${run.id}` : ''
  if (partsTo) claim(access, `${run.id}-parts`, dirname(output.path), [], { folder: into, mark })
  await requireWritable(run, into, partsTo?.url ?? output.path)

  const shaped = hasSteps(recipe.steps ?? [])
    ? await shape(run, input, recipe, staging, meter, signal)
    : undefined
  const table = shaped?.table ?? input
  const { refusal, caveats } = await planOutput(table, chosenColumns(table, recipe), output)
  if (refusal) throw fromFailure(refusal)
  onCaveats?.([...(shaped?.caveats ?? []), ...caveats])

  let rowsBefore = 0
  const parts = await partsToWrite(run, table, shaped?.parts ?? input.onCluster!)
  const tasks = parts.map(({ location, rows }, number) => ({
    files: 1,
    bytes: rows,
    input: { location, rows, rowsBefore: (rowsBefore += rows) - rows, name: partName(number, mark) },
  }))
  // Only what describes the rows is sent.
  const { layout, columns, rows } = table
  const sent = { layout, columns, rows, setAside: [], notices: [], sourceBytes: 0, inPlace: null }
  const order = { table: sent, columns: recipe.columns, output, into }
  const files = (await run.tasks('convert', order, tasks, 'Writing')).flat()
  await writeManifest(
    staged,
    files.map(({ file }) => file),
  )
  const bytes = files.reduce((sum, file) => sum + file.bytes, 0)
  const partitions = output.partitionBy?.length
    ? new Set(files.map(({ file }) => dirname(file))).size
    : undefined
  return {
    shaped: hasSteps(asked.steps ?? []) ? shaped : undefined,
    written: { rows: rowsBefore, partitions, parts: files.length, caveats, bytes },
  }
}

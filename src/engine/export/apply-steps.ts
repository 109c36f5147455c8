import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { Caveat } from '../../contract/data-type.ts'
import type { Notice } from '../../contract/dataset.ts'
import { toFailure } from '../../contract/errors.ts'
import type { Conversion } from '../../contract/jobs.ts'
import type { Output, Recipe } from '../../contract/recipe.ts'
import { type Step, tablesIn } from '../../contract/steps.ts'
import type { Clusters } from '../cluster/query/clusters.ts'
import type { ClusterParts } from '../cluster/table.ts'
import { sourceName, type StoredTable } from '../ingest/table.ts'
import { Meter } from '../jobs/meter.ts'
import { jobMegabytes, type ShapedTable, Shaper } from '../steps/shaper.ts'
import { counted } from '../text/words.ts'
import { codeTableFiles } from './code-tables.ts'
import { chosenColumns, noSuchColumn } from './columns.ts'
import { pathBeside } from './destination.ts'
import { stepCaveats } from './plan.ts'
import { type StepsInput, tableKey } from './steps-input.ts'
import { writeTable } from './write.ts'

export interface Applied {
  table: StoredTable
  caveats: Caveat[]
  outcome: Conversion['steps']
  /** Set if the steps ran on a cluster. The table is then their outline. */
  parts?: ClusterParts
}

/** `folder`, as Spark names it, gets the result. */
interface OnCluster {
  clusters: Clusters
  folder: string
  signal?: AbortSignal
}

/** The choice of columns is one more step, so that the others are never worked out or written. */
async function shape(
  { others = {}, ...table }: StepsInput,
  { steps = [], columns }: Recipe,
  folder: string,
  meter: Meter,
  onCluster?: OnCluster,
): Promise<ShapedTable & Pick<Applied, 'parts'>> {
  const choice: Step[] = columns
    ? [{ kind: 'choose', columns: columns.map(({ sourceName }) => sourceName) }]
    : []
  await mkdir(folder)
  const shaper = await Shaper.open(
    folder,
    jobMegabytes(),
    async (other) => others[tableKey(other)],
    onCluster?.clusters,
  )
  try {
    const all = [...steps, ...choice]
    return await (onCluster
      ? shaper.writeOnCluster(table, all, onCluster.folder, meter, onCluster.signal)
      : shaper.write(table, all, meter))
  } catch (error) {
    const { step } = toFailure(error)
    throw step?.index === steps.length && step.column ? noSuchColumn(`${step.column} to write`) : error
  } finally {
    shaper.close()
  }
}

/** What a joined table lacks, the output lacks too. */
export function warningsOf(name: string, { rows, setAside: [first], notices }: StoredTable): Notice[] {
  const messages =
    rows.setAside > 0
      ? [`Set aside ${counted(rows.setAside, 'row')}, the first on line ${first.line}: ${first.reason}`]
      : []
  messages.push(...notices.filter(({ level }) => level === 'warning').map(({ message }) => message))
  return messages.map((message) => ({ level: 'warning', message: `${name}: ${message}` }))
}

/** Gives the steps' result as Parquet within `staging`, and stages their code tables. */
export async function applySteps(
  input: StepsInput,
  recipe: Recipe,
  staging: string,
  meter: Meter,
  onCluster?: OnCluster,
): Promise<Applied> {
  const { steps, output } = recipe
  const folder = join(staging, 'steps')
  const { table, codeTables, notices, parts } = await shape(input, recipe, folder, meter, onCluster)
  const files = codeTableFiles(steps)
  for (const [index, { table: codes }] of codeTables.entries()) {
    const path = join(staging, files[index])
    const csv: Output = { path, format: 'csv', codec: 'none', forSpreadsheets: output.forSpreadsheets }
    await writeTable(codes, chosenColumns(codes, {}), csv, path, folder, new Meter())
  }
  const names = new Map(tablesIn(steps).map((other) => [tableKey(other), sourceName(other.source)]))
  const others = Object.entries(input.others ?? {})
  return {
    table,
    parts,
    caveats: stepCaveats(input, table, output),
    outcome: {
      notices: [...others.flatMap(([key, other]) => warningsOf(names.get(key)!, other)), ...notices],
      codeTablePaths: files.map((file) => pathBeside(output, file)),
    },
  }
}

import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { Notice } from '../../../contract/dataset.ts'
import type { Step, TableRef } from '../../../contract/steps.ts'
import { hasSteps, otherTables, tableKey } from '../../export/steps-input.ts'
import type { FeedContext } from '../../feeds/kind.ts'
import type { StoredTable } from '../../ingest/table.ts'
import { Meter } from '../../jobs/meter.ts'
import { JOB_MEGABYTES } from '../../query/database.ts'
import { asRead, Shaper } from '../../steps/shaper.ts'
import { readForRun } from '../../workspace/read-now.ts'
import { Workspace } from '../../workspace/workspace.ts'

/** Applies the steps to a batch, within its folder. */
export type Shape = (table: StoredTable, folder: string) => Promise<{ table: StoredTable; notices: Notice[] }>

/** The tables that the steps join are read now, once for the run. */
export async function prepareSteps(steps: Step[], { home, scratch }: FeedContext): Promise<Shape> {
  if (!hasSteps(steps)) return async (table) => ({ table, notices: [] })
  async function read(table: TableRef): Promise<StoredTable> {
    const workspace = new Workspace(home)
    return asRead(await readForRun(workspace, table, scratch, new Meter()).finally(() => workspace.close()))
  }
  const others = await otherTables(steps, read)
  return async (table, folder) => {
    const within = join(folder, 'steps')
    await mkdir(within)
    const shaper = await Shaper.open(within, JOB_MEGABYTES, async (other) => others[tableKey(other)])
    return shaper.write(table, steps, new Meter()).finally(() => shaper.close())
  }
}

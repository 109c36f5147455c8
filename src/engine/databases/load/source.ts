import { mkdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { Notice } from '../../../contract/dataset.ts'
import { isBucketUrl } from '../../../contract/feeds/bucket.ts'
import type { TableRef } from '../../../contract/steps.ts'
import { warningsOf } from '../../export/apply-steps.ts'
import { hasSteps, setAsideElsewhere, tableKey } from '../../export/steps-input.ts'
import type { FeedContext } from '../../feeds/kind.ts'
import { findSecrets } from '../../feeds/secrets.ts'
import { partsOf, sourceName, type StoredTable } from '../../ingest/table.ts'
import type { Meter } from '../../jobs/meter.ts'
import { queryMegabytes } from '../../profile/profiler.ts'
import { readInput, scanStores } from '../../recipes/run.ts'
import { tablesUnder } from '../../recipes/tables.ts'
import { bucketSecretsUnder } from '../../s3/recipe-secrets.ts'
import { Shaper } from '../../steps/shaper.ts'
import { whileUnchanged } from '../../workspace/in-place.ts'
import { Workspace } from '../../workspace/workspace.ts'

export async function checkSource(from: TableRef): Promise<void> {
  for (const { source } of tablesUnder(from))
    for (const { path } of source.query || isBucketUrl(source.path) ? [] : partsOf(source)) await stat(path)
}

/** The source as it is now, after its steps. */
export async function readSource(
  from: TableRef,
  { home, scratch, secrets }: FeedContext,
  meter: Meter,
): Promise<{ table: StoredTable; setAside: number; notices: Notice[] }> {
  await checkSource(from)
  using cleanUp = new DisposableStack()
  const workspace = cleanUp.adopt(new Workspace(home), (own) => own.close())
  // A command was not told of the buckets' keys, but has them in its environment.
  workspace.stores.buckets.serve(meter, {
    ...(await findSecrets(bucketSecretsUnder(workspace, from))),
    ...secrets,
  })
  await scanStores(workspace, from)
  const input = await readInput(workspace, from, scratch, meter, secrets)
  const { others = {}, ...table } = input
  const setAside = table.rows.setAside + setAsideElsewhere(input)
  const notices = [...new Map(tablesUnder(from).map((each) => [tableKey(each), each]))].flatMap(
    ([key, { source }]) => {
      const read = key === tableKey(from) ? table : others[key]
      return read ? warningsOf(sourceName(source), read) : []
    },
  )
  const { steps = [] } = from
  if (!hasSteps(steps)) return { table, setAside, notices }

  const folder = join(scratch, 'steps')
  await mkdir(folder)
  const opening = Shaper.open(folder, queryMegabytes(), async (other) => others[tableKey(other)])
  const shaper = cleanUp.adopt(await opening, (own) => own.close())
  const shaped = await whileUnchanged([table, ...Object.values(others)], () =>
    shaper.write(table, steps, meter),
  )
  if (shaped.codeTables.length > 0)
    notices.push({
      level: 'warning',
      message: 'The steps’ code tables are not loaded. Convert writes them to files.',
    })
  return { table: shaped.table, setAside, notices: [...notices, ...shaped.notices] }
}

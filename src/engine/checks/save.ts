import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { FrequencyQuery } from '../../contract/checks.ts'
import type { ColumnType } from '../../contract/columns.ts'
import type { SaveTarget } from '../../contract/desktop.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { Output } from '../../contract/recipe.ts'
import { distinctNames } from '../columns/names.ts'
import { checkDestination, publish, STAGED_OUTPUT, stagingFolder } from '../export/destination.ts'
import { writeTable } from '../export/write.ts'
import { Meter } from '../jobs/meter.ts'
import type { Relation } from '../query/relation.ts'
import { filesOf } from '../workspace/reading.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { frequencyTable } from './frequencies.ts'
import type { Subject } from './subject.ts'

/** Has `write` make the file in a folder beside the target, and then moves it into place. */
async function save<Result>(
  { dataset, signal }: Subject,
  workspace: Workspace,
  target: SaveTarget & Pick<Output, 'forSpreadsheets'>,
  write: (path: string, output: Output, staging: string) => Promise<Result>,
): Promise<Result> {
  const output: Output = { ...target, format: 'csv', codec: 'none' }
  await checkDestination({ version: 1, sources: await filesOf(workspace, dataset), read: {}, output })
  const staging = workspace.scratch.create(stagingFolder(target))
  try {
    const result = await write(join(staging, STAGED_OUTPUT), output, staging)
    if (signal.aborted) throw new SluiceError('cancelled', 'The export was cancelled.')
    await publish(staging, output)
    return result
  } finally {
    workspace.scratch.remove(staging)
  }
}

export function savePage(
  subject: Subject,
  workspace: Workspace,
  target: SaveTarget,
  html: string,
): Promise<void> {
  return save(subject, workspace, target, (path) => writeFile(path, html))
}

export function saveFrequencies(
  subject: Subject,
  workspace: Workspace,
  target: SaveTarget,
  relation: Relation,
  query: FrequencyQuery,
): Promise<number> {
  return save(subject, workspace, target, async (path, output, staging) => {
    const { type, rowCount, path: inPlace } = await frequencyTable(subject, relation, query)
    const types: ColumnType[] = [type, { kind: 'integer' }]
    const columns = distinctNames([query.column, 'count']).map((name, index) => ({
      ...subject.dataset.columns[0],
      name,
      sourceName: name,
      type: types[index],
    }))
    const table = {
      ...subject.dataset,
      inPlace,
      columns,
      rows: { read: rowCount, kept: rowCount, setAside: 0 },
    }
    return writeTable(
      table,
      columns.map(({ name }, place) => ({ name, place })),
      output,
      path,
      staging,
      new Meter(),
    )
  })
}

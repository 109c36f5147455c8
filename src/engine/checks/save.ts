import { rmSync } from 'node:fs'
import type { FrequencyQuery } from '../../contract/checks.ts'
import type { ColumnType } from '../../contract/columns.ts'
import type { SaveTarget } from '../../contract/desktop.ts'
import { SluiceError } from '../../contract/errors.ts'
import { distinctNames } from '../columns/names.ts'
import { saveStaged } from '../export/save-file.ts'
import { writeTable } from '../export/write.ts'
import { Meter } from '../jobs/meter.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { copyFrequencies, type Counted } from './frequencies.ts'

export function saveFrequencies(
  counted: Counted,
  workspace: Workspace,
  target: SaveTarget,
  query: FrequencyQuery,
): Promise<number> {
  return saveStaged(workspace, target, async (path, output, staging) => {
    const inPlace = counted.stash.newPath()
    using cleanUp = new DisposableStack()
    cleanUp.defer(() => rmSync(inPlace, { force: true }))
    const { type, rowCount } = await copyFrequencies(counted, query, inPlace)
    const types: ColumnType[] = [type, { kind: 'integer' }]
    const columns = distinctNames([query.column, 'count']).map((name, index) => ({
      ...counted.dataset.columns[0],
      name,
      sourceName: name,
      type: types[index],
    }))
    const table = {
      ...counted.dataset,
      inPlace,
      onCluster: undefined,
      columns,
      rows: { read: rowCount, kept: rowCount, setAside: 0 },
    }
    const written = await writeTable(
      table,
      columns.map(({ name }, place) => ({ name, place })),
      output,
      path,
      staging,
      new Meter(),
    )
    if (counted.signal.aborted) throw new SluiceError('cancelled', 'The export was cancelled.')
    return written
  })
}

import type { Dataset } from '../../../contract/dataset.ts'
import { newDeliverSettings } from '../../../contract/feeds/deliver.ts'
import { plainCopy } from '../../../contract/plain-copy.ts'
import { tableNameFor } from '../../../contract/sql.ts'
import { tableName } from '../../../contract/step-words.ts'
import { type Step, type TableRef, tableRefOf } from '../../../contract/steps.ts'
import { useDatasets } from '../../datasets/datasets.ts'
import { withPresentOptions } from '../../recipes/from-analysis.ts'
import { useFeedDrafts } from '../drafts.ts'

export const LOAD_LABEL = 'Load into a database…'

/** A copy, which later changes in the window leave alone. */
export const sourceFor = (dataset: Dataset, steps?: Step[]): TableRef =>
  plainCopy(withPresentOptions(tableRefOf(dataset, steps), useDatasets().all))

export const suggestedName = (from: TableRef): string => tableNameFor(tableName(from))

/** Shows a new export of the dataset, to the server that the last one has. */
export function startDelivery(dataset: Dataset, steps?: Step[]): void {
  const drafts = useFeedDrafts()
  const from = sourceFor(dataset, steps)
  const fresh = newDeliverSettings()
  const { server } =
    drafts.listed.flatMap(({ settings }) => (settings.kind === 'deliver' ? settings : [])).at(-1) ?? fresh
  drafts.add(`Load ${tableName(from)}`, {
    ...fresh,
    from,
    server: { ...server },
    table: { name: suggestedName(from) },
  })
}

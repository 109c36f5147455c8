import type {
  CheckResult,
  DriftPage,
  FilesPage,
  ListedRow,
  Listing,
  Paged,
} from '../../../contract/checks.ts'
import type { Column } from '../../../contract/columns.ts'
import type { RowAccounting } from '../../../contract/dataset.ts'
import type { ColumnProfile } from '../../../contract/view.ts'
import type { Imprint } from '../../website/single-file.ts'

/** A page holds so many files, runs of files, and rows of each listing. */
export const MAX_LISTED = 1000

/** All that the exported page of a dataset shows. The page's script draws it. */
export interface ChecksPage extends Imprint {
  kind: 'checks'
  title: string
  rows: RowAccounting
  checks: { title: string; result: CheckResult }[]
  drift: DriftPage
  files: FilesPage
  listings: Partial<Record<Listing, Paged<ListedRow>>>
  profiles: { column: Column; profile: ColumnProfile }[]
}

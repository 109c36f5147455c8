import { bucketSecrets, isBucketUrl } from '../../contract/feeds/bucket.ts'
import type { SecretNeed } from '../../contract/feeds/feed.ts'
import type { TableRef } from '../../contract/steps.ts'
import { partsOf } from '../ingest/table.ts'
import { tablesUnder } from '../recipes/tables.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { bucketNameOf } from './locations.ts'

/** The keys of the buckets that a table is read from. */
export function bucketSecretsUnder({ stores: { buckets } }: Workspace, table: TableRef): SecretNeed[] {
  return tablesUnder(table)
    .flatMap(({ source }) => partsOf(source))
    .map(({ path }) => buckets.copies.originOf(path)?.url ?? path)
    .filter(isBucketUrl)
    .flatMap((url) => bucketSecrets({ ...buckets.sourceAccessTo(url), url: `s3://${bucketNameOf(url)}` }))
}

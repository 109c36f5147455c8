import type { Source } from '../../contract/recipe.ts'
import { partsOf } from '../ingest/table.ts'
import type { ObjectVersion } from '../s3/copies.ts'
import { bucketNameOf } from '../s3/locations.ts'
import type { Catalog } from './catalog.ts'

// An object that is opened alone is read from its copy in the workspace, which must not pass for it once it has changed.

const originsOf = ({ buckets }: Catalog, source: Source): ObjectVersion[] =>
  partsOf(source).flatMap(({ path }) => buckets.copies.originOf(path) ?? [])

const storeOf = ({ table }: Catalog, url: string): string | undefined =>
  table.list().find(({ path }) => url.startsWith(`${path}/`))?.path

/** By the index of the object's store, so no bucket is asked. */
export function hasStaleCopy(catalog: Catalog, source: Source): boolean {
  return originsOf(catalog, source).some(({ url }) => {
    const store = storeOf(catalog, url)
    const listed = store && catalog.snapshot(store).objectOf(url)
    return listed && !catalog.buckets.copies.has(listed)
  })
}

export async function refreshCopies(catalog: Catalog, source: Source): Promise<void> {
  for (const { url } of originsOf(catalog, source)) {
    const root = `s3://${bucketNameOf(url)}`
    await catalog.buckets.fetchOne(
      { ...catalog.buckets.sourceAccessTo(url), url: root },
      url.slice(root.length + 1),
    )
    const store = storeOf(catalog, url)
    // The copy is now ahead of the index.
    if (store && hasStaleCopy(catalog, source)) await catalog.scan(store, true)
  }
}

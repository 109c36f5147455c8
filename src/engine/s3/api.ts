import { SluiceError } from '../../contract/errors.ts'
import type { S3Api } from '../../contract/feeds/bucket.ts'
import { publishShared } from '../catalog/bucket-sharing.ts'
import { hasStaleCopy } from '../catalog/copied-files.ts'
import { Meter } from '../jobs/meter.ts'
import type { Services } from '../services.ts'
import { checkBucket } from './buckets.ts'
import { located, splitUrl } from './locations.ts'

export function createS3Api({ workspace, queue, secrets, announce }: Services): S3Api {
  const { stores } = workspace
  const { buckets } = stores
  buckets.secrets = secrets
  // The call that needs the objects tells of a failure, so the job need not.
  buckets.transfer = (title, work) =>
    new Promise((resolve, reject) =>
      queue.supervise({ kind: 'convert', datasetId: '', title }, (_, signal, changed) =>
        work(signal, new Meter((progress) => changed({ progress }))).then(resolve, (error) =>
          reject(signal.aborted ? new SluiceError('cancelled', `Fetching ${title} was cancelled.`) : error),
        ),
      ),
    )

  return {
    s3Profiles: async () => (await import('./credentials.ts')).profileNames(),
    knownBuckets: async () => buckets.known(),
    async addBucket(bucket) {
      const store = await stores.addBucket(bucket)
      await announce()
      return store
    },
    async fetchObject(store, key) {
      const path = await buckets.fetchOne(stores.table.get(store).bucket!, key)
      if (hasStaleCopy(stores, { path })) await stores.scan(store, true)
      return path
    },
    async chooseDestination(bucket, name) {
      await checkBucket(bucket)
      const path = `${located(bucket.url)}/${name}`
      buckets.remember({ ...bucket, url: splitUrl(path).folder })
      return path
    },
    async publishFiles(bucket, files, replace) {
      using connection = await buckets.connect(bucket)
      await (await import('./publish.ts')).publishTexts(connection, files, replace, workspace.scratch)
      buckets.remember(bucket)
    },
    async publishCatalog(store, bucket, replace) {
      await publishShared(stores, located(store), bucket, replace)
      buckets.remember(bucket)
    },
  }
}

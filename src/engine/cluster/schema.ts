import type * as z from 'zod'
import { type Cluster, readClusterAddress, storageFault } from '../../contract/cluster.ts'
import { serverFields } from '../databases/server.ts'
import { exactly, text } from '../recipes/checks.ts'
import { BUCKET_ACCESS } from '../s3/bucket.ts'

export const clusterSchema: z.ZodType<Cluster> = exactly<Cluster>({
  ...serverFields(readClusterAddress),
  storage: text.superRefine((storage, context) => {
    const message = storageFault(storage)
    if (message) context.addIssue({ code: 'custom', message })
  }),
  s3: exactly<NonNullable<Cluster['s3']>>(BUCKET_ACCESS).optional(),
})

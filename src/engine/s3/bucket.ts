import * as z from 'zod'
import type { Bucket } from '../../contract/feeds/bucket.ts'
import type { SecretNeed } from '../../contract/feeds/feed.ts'

export const bucketSchema: z.ZodType<Bucket> = z.never()

export const bucketSecrets: (bucket: Bucket) => SecretNeed[] = () => []

import { isAbsolute } from 'node:path'
import * as z from 'zod'
import {
  type Bucket,
  BUCKET_URL_FAULT,
  ENDPOINT_FAULT,
  readBucketUrl,
  readEndpoint,
} from '../../contract/feeds/bucket.ts'
import { exactly, type Fields, text } from '../recipes/checks.ts'

export { bucketSecrets } from '../../contract/feeds/bucket.ts'

export const BUCKET_ACCESS: Fields<Omit<Bucket, 'url'>> = {
  endpoint: text.refine(readEndpoint, ENDPOINT_FAULT).optional(),
  region: text.regex(/^[a-z\d]+(-[a-z\d]+)*$/i, 'must be the name of a region, such as eu-west-1').optional(),
  credentials: z.discriminatedUnion('from', [
    z.strictObject({ from: z.literal(['none', 'secret']) }),
    z.strictObject({ from: z.literal('profile'), profile: text.min(1, 'cannot be empty') }),
    z.strictObject({ from: z.literal('csv'), path: text.refine(isAbsolute, 'must be a full path') }),
  ]),
}

export const bucketSchema: z.ZodType<Bucket> = exactly<Bucket>({
  url: text.refine(readBucketUrl, BUCKET_URL_FAULT),
  ...BUCKET_ACCESS,
})

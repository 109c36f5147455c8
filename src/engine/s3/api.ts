import type { S3Api } from '../../contract/feeds/bucket.ts'
import type { Services } from '../services.ts'

export const createS3Api: (services: Services) => S3Api = () => ({
  s3Profiles: async () => (await import('./credentials.ts')).profileNames(),
})

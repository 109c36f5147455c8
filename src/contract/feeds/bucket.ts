/** A prefix in an S3 bucket. Keys that are typed in are a secret, and never part of this. */
export interface Bucket {
  /** `s3://BUCKET/PREFIX` */
  url: string
  /** For a service other than Amazon's. */
  endpoint?: string
  region?: string
  credentials: { from: 'none' | 'secret' } | { from: 'profile'; profile: string }
}

export const newBucket = (): Bucket => ({ url: '', credentials: { from: 'secret' } })

export type S3Api = object

import { resolve } from 'node:path'
import { type Command, Option } from 'commander'
import type { Bucket } from '../contract/feeds/bucket.ts'

export interface BucketFlags {
  endpoint?: string
  region?: string
  profile?: string
  keyFile?: string
  public?: boolean
}

export function addBucketOptions(command: Command): Command {
  return command
    .optionsGroup('For s3:// addresses; a store remembers them:')
    .option('--endpoint <url>', "of a service other than Amazon's")
    .option('--region <name>', 'such as eu-west-1')
    .option('--profile <name>', 'take the access key from this profile of the shared AWS files')
    .addOption(new Option('--key-file <csv>', "take it from the AWS console's file").conflicts('profile'))
    .addOption(new Option('--public', 'use no key').conflicts(['profile', 'keyFile']))
}

/** Only what the flags give. */
export function accessOf({
  endpoint,
  region,
  profile,
  keyFile,
  public: isPublic,
}: BucketFlags): Partial<Bucket> {
  return {
    ...(endpoint !== undefined && { endpoint }),
    ...(region !== undefined && { region }),
    ...(profile !== undefined && { credentials: { from: 'profile', profile } }),
    ...(keyFile !== undefined && { credentials: { from: 'csv', path: resolve(keyFile) } }),
    ...(isPublic && { credentials: { from: 'none' } }),
  }
}

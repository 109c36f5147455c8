import { existsSync, readFileSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { SluiceError } from '../../contract/errors.ts'
import { type Bucket, bucketSecrets } from '../../contract/feeds/bucket.ts'
import type { Secrets } from '../feeds/kind.ts'
import { requireSecrets } from '../feeds/secrets.ts'

const MAX_CSV_BYTES = 64 * 1024

export interface AccessKey {
  accessKeyId: string
  secretAccessKey: string
  sessionToken?: string
}

/** Undefined for a public bucket. No message here quotes a file, since any line of one may be a secret. */
export function accessKeyOf(bucket: Bucket, secrets: Secrets): AccessKey | undefined {
  const { credentials } = bucket
  if (credentials.from === 'none') return undefined
  if (credentials.from === 'profile') return fromProfile(credentials.profile)
  if (credentials.from === 'csv') return fromCsv(credentials.path)
  const needs = bucketSecrets(bucket)
  requireSecrets(needs, secrets)
  const [accessKeyId, secretAccessKey] = needs.map(({ name }) => secrets[name]!.trim())
  return { accessKeyId, secretAccessKey }
}

/** The console's file has two columns today. It once had five, with the user's name and password, and a root key's had `NAME=VALUE` lines. */
function fromCsv(path: string): AccessKey {
  const stats = statSync(path)
  const text = stats.isFile() && stats.size <= MAX_CSV_BYTES ? readFileSync(path, 'utf8').trim() : ''
  const lines = text.split(/[\r\n]+/)
  const [header, ...rows] = text.startsWith('AWS')
    ? [0, 1].map((side) => lines.map((line) => line.split('=')[side] ?? ''))
    : lines.map((line) => [...line.matchAll(/(?<=^|,)("(?:[^"]|"")*"|[^,]*)/g)].map(([cell]) => cell))
  const cell = (title: RegExp): string | undefined =>
    rows[0]?.[header.findIndex((each) => title.test(each.replace(/\W/g, '')))]?.replace(/["\s]/g, '')
  const accessKeyId = cell(/^(aws)?accesskeyid$/i)
  const secretAccessKey = cell(/^(aws)?secret(access)?key$/i)
  if (accessKeyId && secretAccessKey && rows.length === 1) return { accessKeyId, secretAccessKey }
  throw new SluiceError('usage', `${path} does not hold exactly one access key.`, {
    advice:
      'Choose a file with the columns “Access key ID” and “Secret access key”, as the AWS console saves it.',
  })
}

const sharedFiles = (): { config: string; credentials: string } => ({
  config: process.env.AWS_CONFIG_FILE || join(homedir(), '.aws', 'config'),
  credentials: process.env.AWS_SHARED_CREDENTIALS_FILE || join(homedir(), '.aws', 'credentials'),
})

/** Settings in the credentials file override those in the config file. */
function readProfiles(): Map<string, Map<string, string>> {
  const profiles = new Map<string, Map<string, string>>()
  for (const [kind, path] of Object.entries(sharedFiles())) {
    let settings: Map<string, string> | undefined
    for (const raw of existsSync(path) ? readFileSync(path, 'utf8').split('\n') : []) {
      const line = raw.replace(/(^|\s)[#;].*/, '').trim()
      const title = /^\[(.*)\]$/.exec(line)?.[1].trim()
      const [, key, value] = /^(\w+)\s*=\s*(.+)$/.exec(line) ?? []
      if (key) settings?.set(key.toLowerCase(), value)
      if (title === undefined) continue
      const name = kind === 'config' && title !== 'default' ? /^profile\s+(.+)/.exec(title)?.[1] : title
      settings = name ? (profiles.get(name) ?? new Map()) : undefined
      if (name) profiles.set(name, settings!)
    }
  }
  return profiles
}

/** A profile that assumes a role has its keys only for doing that, so they would be the wrong identity. */
function staticKey(settings: Map<string, string>): AccessKey | undefined {
  const accessKeyId = settings.get('aws_access_key_id')
  const secretAccessKey = settings.get('aws_secret_access_key')
  if (!accessKeyId || !secretAccessKey || settings.has('role_arn')) return undefined
  return { accessKeyId, secretAccessKey, sessionToken: settings.get('aws_session_token') }
}

export const profileNames = (): string[] =>
  [...readProfiles()].flatMap(([name, settings]) => (staticKey(settings) ? name : [])).sort()

function fromProfile(name: string): AccessKey {
  const settings = readProfiles().get(name)
  if (!settings) {
    const { config, credentials } = sharedFiles()
    throw new SluiceError('not-found', `There is no profile “${name}” in ${credentials} or ${config}.`)
  }
  const key = staticKey(settings)
  if (key) return key
  throw new SluiceError('unsupported', `The profile “${name}” has no access key of its own.`, {
    advice:
      'Sluice does not assume roles, sign in or run a credential process. Use a profile with aws_access_key_id and aws_secret_access_key.',
  })
}

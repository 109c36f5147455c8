import { fromFailure, toFailure } from '../../contract/errors.ts'
import type { Secrets } from './kind.ts'

const MASK = '•••'
/** Words of ours, which say nothing of a secret and which code depends on. */
const OWN_KEYS = new Set(['kind', 'level', 'state'])

/** As a server or a driver may quote it. */
const spellings = (secret: string): string[] => [
  secret,
  encodeURIComponent(secret.toWellFormed()),
  JSON.stringify(secret).slice(1, -1),
  Buffer.from(secret).toString('base64'),
]

/** A copy of plain data with every secret in its texts masked. */
export function scrubbed<Value>(value: Value, secrets: Secrets): Value {
  const texts = Object.values(secrets).flatMap((secret) => (secret ? spellings(secret) : []))
  if (texts.length === 0) return value
  const pattern = new RegExp(
    texts
      .sort((a, b) => b.length - a.length)
      .map((text) => RegExp.escape(text))
      .join('|'),
    'g',
  )
  return JSON.parse(JSON.stringify(value), (key, each) =>
    typeof each === 'string' && !OWN_KEYS.has(key) ? each.replace(pattern, MASK) : each,
  )
}

/** Does work whose failure may quote a secret. */
export async function scrubbing<Result>(secrets: Secrets, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work()
  } catch (error) {
    throw fromFailure(scrubbed(toFailure(error), secrets))
  }
}

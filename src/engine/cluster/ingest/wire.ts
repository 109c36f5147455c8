// What passes between the desktop and the executors. V8's own format would do, but Electron's may be newer than Node's.

import { deflateSync, inflateSync } from 'node:zlib'

/** Every array starts with a word for what it is. */
function spelled(value: unknown): unknown {
  if (value === undefined) return ['undefined']
  if (typeof value === 'bigint') return ['bigint', String(value)]
  if (typeof value === 'number' && (!Number.isFinite(value) || Object.is(value, -0)))
    return ['number', value === 0 ? '-0' : String(value)]
  if (typeof value !== 'object' || value === null) return value
  if (value instanceof Uint8Array) return ['bytes', Buffer.from(value).toString('base64')]
  if (Array.isArray(value)) return ['list', value.map(spelled)]
  if (value instanceof Set) return ['set', [...value].map(spelled)]
  if (value instanceof Map) return ['map', [...value].map(spelled)]
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, spelled(item)]))
}

function revived(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value
  if (!Array.isArray(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, revived(item)]))
  const [kind, content] = value
  if (kind === 'undefined') return undefined
  if (kind === 'bigint') return BigInt(content)
  if (kind === 'number') return Number(content)
  if (kind === 'bytes') return Uint8Array.from(Buffer.from(content, 'base64'))
  const items = content.map(revived)
  return kind === 'set' ? new Set(items) : kind === 'map' ? new Map(items) : items
}

/** As Base64, which neither SQL, a shell nor Spark's rows take for anything else. */
export const packed = (value: unknown): string =>
  deflateSync(JSON.stringify(spelled(value)), { level: 1 }).toString('base64')

export const unpacked = <Value>(text: string | Buffer): Value =>
  revived(JSON.parse(inflateSync(Buffer.from(String(text), 'base64')).toString())) as Value

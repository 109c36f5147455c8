import { type AvroField, type AvroType, isAttributes, MAX_DEPTH } from './schema.ts'
import { longBytes, sizedBytes } from './varint.ts'

type Parts = (Uint8Array | undefined)[]

const joined = (parts: Parts): Buffer | undefined =>
  parts.includes(undefined) ? undefined : Buffer.concat(parts as Uint8Array[])

const collection = (items: Parts): Buffer | undefined =>
  joined(items.length > 0 ? [longBytes(items.length), ...items, longBytes(0)] : [longBytes(0)])

function encoded(type: AvroType, json: unknown, depth: number): Uint8Array | undefined {
  if (depth > MAX_DEPTH) return undefined
  switch (type.kind) {
    case 'null':
      return json === null ? Uint8Array.of() : undefined
    case 'boolean':
      return typeof json === 'boolean' ? Uint8Array.of(Number(json)) : undefined
    case 'int':
    case 'long': {
      if (typeof json !== 'bigint' && !Number.isInteger(json)) return undefined
      const value = BigInt(json as number)
      return BigInt.asIntN(type.kind === 'int' ? 32 : 64, value) === value ? longBytes(value) : undefined
    }
    case 'float':
    case 'double': {
      const isNumber = ['number', 'bigint'].includes(typeof json) || /^(NaN|-?Infinity)$/.test(json as string)
      const Floats = type.kind === 'float' ? Float32Array : Float64Array
      return isNumber ? new Uint8Array(Floats.of(Number(json)).buffer) : undefined
    }
    case 'string':
      return typeof json === 'string' ? sizedBytes(Buffer.from(json)) : undefined
    case 'bytes':
    case 'fixed': {
      if (typeof json !== 'string' || /[\u0100-\uffff]/.test(json)) return undefined
      const bytes = Buffer.from(json, 'latin1')
      return type.kind === 'bytes' ? sizedBytes(bytes) : bytes.length === type.size ? bytes : undefined
    }
    case 'enum': {
      const index = type.symbols.indexOf(json as string)
      return index < 0 ? undefined : longBytes(index)
    }
    case 'array':
      return Array.isArray(json)
        ? collection(json.map((item) => encoded(type.item, item, depth + 1)))
        : undefined
    case 'map': {
      const entry = ([key, value]: [string, unknown]): Buffer | undefined =>
        joined([sizedBytes(Buffer.from(key)), encoded(type.item, value, depth + 1)])
      return isAttributes(json) ? collection(Object.entries(json).map(entry)) : undefined
    }
    case 'record': {
      if (!isAttributes(json)) return undefined
      const parts: Parts = []
      for (const field of type.fields) {
        const part = encoded(
          field.type,
          Object.hasOwn(json, field.name) ? json[field.name] : field.default,
          depth + 1,
        )
        if (!part) return undefined
        parts.push(part)
      }
      return joined(parts)
    }
    case 'union':
      for (const [index, branch] of type.branches.entries()) {
        const value = encoded(branch, json, depth + 1)
        if (value) return joined([longBytes(index), value])
      }
  }
}

/** A default as a file would hold it, so that it is read as any value is. Undefined if none fits the field's type. */
export function defaultBytes(field: AvroField): Uint8Array | undefined {
  return encoded(field.type, field.default, 0)
}

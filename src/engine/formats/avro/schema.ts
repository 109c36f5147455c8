import type { DataType } from '../../../contract/data-type.ts'
import { scalarOf } from './scalars.ts'

// Schemas as the Avro 1.12 specification declares them. Names are not checked for their letters, since writers in use
// do not check them either. A plain `Error` says what is wrong, and the caller says in which schema.

const PRIMITIVES = ['null', 'boolean', 'int', 'long', 'float', 'double', 'bytes', 'string'] as const
export type ScalarKind = (typeof PRIMITIVES)[number] | 'fixed'

/** Of a schema, and of a recursive value. */
export const MAX_DEPTH = 1000
/** The attribute of a field that keeps a name which Avro does not allow. */
export const ORIGINAL_NAME = 'sluice.name'

export type Attributes = Record<string, unknown>

export interface Named {
  /** With its namespace. */
  name: string
  aliases: string[]
}

export interface Scalar extends Partial<Named> {
  kind: ScalarKind
  /** Of a fixed. */
  size?: number
  /** Only a valid one, such as `date` or `decimal(9,2)`. */
  logical?: string
  /** Of a decimal. */
  scale?: number
  /** What its values become. */
  type: DataType
}

export interface AvroField {
  name: string
  originalName: string
  aliases: string[]
  type: AvroType
  /** JSON, with integers past 2^53 as bigints. Undefined if there is none. */
  default: unknown
}

export interface AvroRecord extends Named {
  kind: 'record'
  fields: AvroField[]
  /** Every cycle of types passes through a record that has this. */
  isRecursive: boolean
  takesNoBytes: boolean
}

export interface AvroEnum extends Named {
  kind: 'enum'
  symbols: string[]
  default: unknown
}

export interface AvroCollection {
  kind: 'array' | 'map'
  item: AvroType
  /** An array of keys and values that stands for a map, as in Iceberg's files. */
  isMarkedAsMap: boolean
}

export interface AvroUnion {
  kind: 'union'
  branches: AvroType[]
}

export type AvroType = Scalar | AvroRecord | AvroEnum | AvroCollection | AvroUnion

export const shortName = (name: string): string => name.slice(name.lastIndexOf('.') + 1)

export const isAttributes = (json: unknown): json is Attributes =>
  typeof json === 'object' && json !== null && !Array.isArray(json)

export function takesNoBytes(type: AvroType): boolean {
  return type.kind === 'record' ? type.takesNoBytes : type.kind === 'null' || (type as Scalar).size === 0
}

/** In Avro's own words, such as `long (timestamp-millis)` or `array<null | string>`. */
export function declared(type: AvroType): string {
  switch (type.kind) {
    case 'record':
    case 'enum':
      return `${type.kind} ${type.name}`
    case 'array':
    case 'map':
      return `${type.kind}<${declared(type.item)}>`
    case 'union':
      return type.branches.map(declared).join(' | ')
    default: {
      const carrier = type.kind === 'fixed' ? `fixed(${type.size}) ${type.name}` : type.kind
      return type.logical ? `${carrier} (${type.logical})` : carrier
    }
  }
}

/** Like `JSON.parse`, but a long default keeps every digit. */
export function parseSchemaText(text: string): AvroType {
  return parseSchema(
    JSON.parse(text, (_, value: unknown, context?: { source?: string }) =>
      typeof value === 'number' && !Number.isSafeInteger(value) && /^-?\d+$/.test(context!.source!)
        ? BigInt(context!.source!)
        : value,
    ),
  )
}

function texts(json: unknown, what: string): string[] {
  if (Array.isArray(json) && json.every((item) => typeof item === 'string')) return json
  throw new Error(`${what} are not a list of names`)
}

function checkDistinct(names: string[], owner: string): void {
  const seen = new Set<string>()
  for (const name of names) {
    if (seen.has(name)) throw new Error(`${owner} has "${name}" twice`)
    seen.add(name)
  }
}

function namesOf({ type, name, namespace, aliases }: Attributes, enclosing: string): Named {
  if (typeof name !== 'string') throw new Error(`a type "${type}" has no name`)
  const space = typeof namespace === 'string' ? namespace : enclosing
  return {
    name: name.includes('.') || !space ? name : `${space}.${name}`,
    aliases: texts(aliases ?? [], `the aliases of "${name}"`),
  }
}

export function parseSchema(root: unknown): AvroType {
  const defined = new Map<string, AvroType>()
  const open: AvroType[] = []

  function define<Type extends AvroType>(name: string, type: Type): Type {
    if (defined.has(name)) throw new Error(`the type "${name}" is defined twice`)
    defined.set(name, type)
    return type
  }

  function lookUp(name: string, namespace: string): AvroType {
    const type = defined.get(`${namespace}.${name}`) ?? defined.get(name)
    if (!type) throw new Error(`the type "${name}" is not defined`)
    if (open.includes(type))
      for (const record of open.slice(open.indexOf(type))) (record as AvroRecord).isRecursive = true
    return type
  }

  function parseRecord(json: Attributes, names: Named, depth: number): AvroRecord {
    const { name } = names
    if (!Array.isArray(json.fields)) throw new Error(`the record "${name}" has no list of fields`)
    const record: AvroRecord = {
      kind: 'record',
      ...names,
      fields: [],
      isRecursive: false,
      takesNoBytes: false,
    }
    open.push(define(name, record))
    const namespace = name.slice(0, Math.max(0, name.lastIndexOf('.')))
    for (const field of json.fields) {
      if (typeof field?.name !== 'string') throw new Error(`a field of "${name}" has no name`)
      if (field.type == null) throw new Error(`the field "${field.name}" has no type`)
      record.fields.push({
        name: field.name,
        originalName: typeof field[ORIGINAL_NAME] === 'string' ? field[ORIGINAL_NAME] : field.name,
        aliases: texts(field.aliases ?? [], `the aliases of "${field.name}"`),
        type: parse(field.type, namespace, depth + 1),
        default: field.default,
      })
    }
    open.pop()
    checkDistinct(
      record.fields.map((field) => field.name),
      `the record "${name}"`,
    )
    record.takesNoBytes = record.fields.every(({ type }) => takesNoBytes(type))
    return record
  }

  function parse(given: unknown, namespace: string, depth: number): AvroType {
    if (depth > MAX_DEPTH) throw new Error(`its types are nested more than ${MAX_DEPTH} deep`)
    if (Array.isArray(given)) {
      const branches = given.map((branch) => parse(branch, namespace, depth + 1))
      if (branches.some(({ kind }) => kind === 'union')) throw new Error('a union holds another union')
      return { kind: 'union', branches }
    }
    const json = isAttributes(given) ? given : { type: given }
    const { type } = json
    if (typeof type === 'object' && type) return parse(type, namespace, depth + 1)
    if (typeof type !== 'string') throw new Error('a type is missing')
    switch (type) {
      case 'record':
      case 'error':
        return parseRecord(json, namesOf(json, namespace), depth)
      case 'enum': {
        const names = namesOf(json, namespace)
        const symbols = texts(json.symbols, `the symbols of "${names.name}"`)
        checkDistinct(symbols, `the enum "${names.name}"`)
        return define(names.name, { kind: type, ...names, symbols, default: json.default })
      }
      case 'fixed': {
        const names = namesOf(json, namespace)
        const size = json.size as number
        if (size >>> 0 !== size) throw new Error(`the fixed "${names.name}" has no valid size`)
        return define(names.name, { ...scalarOf(type, json), ...names, size })
      }
      case 'array':
      case 'map': {
        const item = parse(type === 'map' ? json.values : json.items, namespace, depth + 1)
        return { kind: type, item, isMarkedAsMap: json.logicalType === 'map' }
      }
    }
    const primitive = PRIMITIVES.find((kind) => kind === type)
    return primitive ? scalarOf(primitive, json) : lookUp(type, namespace)
  }

  return parse(root, '', 0)
}

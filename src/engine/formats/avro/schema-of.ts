import { childrenOf, type DataType, type Field } from '../../../contract/data-type.ts'
import { distinctNames } from '../../columns/names.ts'
import { scalarSchema } from './scalars.ts'
import { ORIGINAL_NAME } from './schema.ts'

/** No type may be named as one of these. */
const RESERVED = /^(null|boolean|int|long|float|double|bytes|string|record|error|enum|array|map|fixed)$/

function legalName(name: string): string {
  const letters = name.normalize('NFKD').replace(/\p{M}/gu, '').replace(/\W/gu, '_')
  return /^[A-Za-z_]/.test(letters) ? letters : `_${letters}`
}

/** The fields' names as Avro allows them. Those that were legal already have the first claim. */
export function legalNames(fields: Field[]): string[] {
  const names = fields.map(({ name }) => legalName(name))
  const isChanged = (place: number): number => Number(names[place] !== fields[place].name)
  const order = [...names.keys()].sort((one, other) => isChanged(one) - isChanged(other))
  distinctNames(order.map((place) => names[place])).forEach((name, rank) => (names[order[rank]] = name))
  return names
}

/** The schema that a table is written with, as JSON. `name` is for the record of a row. */
export function avroSchemaOf(fields: Field[], name: string): object {
  const rootName = legalName(name).replace(RESERVED, '$&_')
  const taken = new Set([rootName])

  // Named by its place, so that it keeps its name, by which Avro matches it, when other fields come and go.
  function recordName(path: string[]): string {
    const wanted = `${path.join('_')}_record`
    let free = wanted
    for (let number = 2; taken.has(free); number++) free = `${wanted}_${number}`
    taken.add(free)
    return free
  }

  function record(name: string, members: Field[], path: string[], required = 0): object {
    const names = legalNames(members)
    const fields = members.map((field, place) => {
      const within = [...path, names[place]]
      return {
        name: names[place],
        ...(place < required
          ? { type: schemaOf(field.type, within) }
          : { type: optional(field.type, within), default: null }),
        ...(names[place] !== field.name && { [ORIGINAL_NAME]: field.name }),
      }
    })
    return { type: 'record', name, fields }
  }

  function optional(type: DataType, path: string[]): unknown {
    return type.kind === 'null' ? 'null' : ['null', schemaOf(type, path)]
  }

  function schemaOf(type: DataType, path: string[]): unknown {
    if (type.kind === 'struct') return record(recordName(path), type.fields, path)
    if (type.kind === 'list') return { type: 'array', items: optional(type.item, path) }
    if (type.kind !== 'map') return scalarSchema(type)
    if (type.key.kind === 'text') return { type: 'map', values: optional(type.value, path) }
    return { type: 'array', logicalType: 'map', items: record(recordName(path), childrenOf(type), path, 1) }
  }

  return record(rootName, fields, [])
}

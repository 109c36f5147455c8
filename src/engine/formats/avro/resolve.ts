import { defaultBytes } from './defaults.ts'
import {
  type AvroCollection,
  type AvroEnum,
  type AvroField,
  type AvroRecord,
  type AvroType,
  type AvroUnion,
  type Named,
  type Scalar,
  shortName,
} from './schema.ts'

// The specification's "Schema Resolution": how data written with one schema is read as another.

/** `index` is the field's place in the reader's record. */
interface Target {
  index: number
  resolution: Resolution
}

export interface RecordResolution {
  kind: 'record'
  reader: AvroRecord
  /** In the order of the data. One that has no target is skipped. */
  written: { field: AvroField; target?: Target }[]
  defaults: (Target & { bytes: Uint8Array })[]
  /** The reader's fields that have neither data nor a default that fits. */
  unfilled: AvroField[]
}

/** A graph, which has cycles where the types are recursive. */
export type Resolution =
  | { kind: 'scalar'; writer: Scalar; reader: Scalar }
  /** For each of the writer's symbols, its place among the reader's, or -1. */
  | { kind: 'enum'; writer: AvroEnum; reader: AvroEnum; places: number[] }
  | { kind: 'collection'; writer: AvroCollection; item: Resolution }
  | RecordResolution
  /** The writer's union: the data says which. */
  | { kind: 'choice'; branches: Resolution[] }
  /** The reader's union: the value goes to this branch. */
  | ({ kind: 'branch'; reader: AvroUnion } & Target)
  | { kind: 'mismatch'; writer: AvroType; reader: AvroType }

const PROMOTIONS: Partial<Record<AvroType['kind'], string[]>> = {
  int: ['long', 'float', 'double'],
  long: ['float', 'double'],
  float: ['double'],
  string: ['bytes'],
  bytes: ['string'],
}

const NO_MATCH = Infinity

export function namesMatch(writer: Partial<Named>, reader: Partial<Named>): boolean {
  if (writer.name === undefined || reader.name === undefined) return true
  return [reader.name, ...reader.aliases!].map(shortName).includes(shortName(writer.name))
}

/**
 * Lowest for the same type. As in Avro's Java library, a union takes its nearest branch, so that a value is not
 * promoted past a branch of its own type.
 */
function distance(writer: AvroType, reader: AvroType): number {
  const [from, to] = [writer as Scalar, reader as Scalar]
  // The specification asks this only of decimals, but milliseconds read as microseconds would be as wrong.
  if (from.logical && to.logical && from.logical !== to.logical) return NO_MATCH
  if (from.kind !== to.kind) return PROMOTIONS[from.kind]?.includes(to.kind) ? 3 : NO_MATCH
  if (from.size !== to.size || !namesMatch(from, to)) return NO_MATCH
  return from.name !== to.name ? 2 : from.logical !== to.logical ? 1 : 0
}

/** For each of the writer's fields, the reader's that takes it. A name counts before an alias. */
function fieldPlaces(writer: AvroRecord, reader: AvroRecord): (number | undefined)[] {
  const written = new Set(writer.fields.map(({ name }) => name))
  const places = new Map(reader.fields.map(({ name }, index) => [name, index]))
  reader.fields.forEach(({ name, aliases }, index) => {
    const alias = aliases.find((other) => written.has(other) && !places.has(other))
    if (alias !== undefined && !written.has(name)) places.set(alias, index)
  })
  return writer.fields.map(({ name }) => places.get(name))
}

export function resolveSchemas(writerSchema: AvroType, readerSchema: AvroType): Resolution {
  const known = new Map<AvroRecord, Map<AvroRecord, RecordResolution>>()

  function resolveRecord(writer: AvroRecord, reader: AvroRecord): RecordResolution {
    const byReader = known.get(writer) ?? known.set(writer, new Map()).get(writer)!
    if (byReader.has(reader)) return byReader.get(reader)!
    const record: RecordResolution = { kind: 'record', reader, written: [], defaults: [], unfilled: [] }
    byReader.set(reader, record)
    const places = fieldPlaces(writer, reader)
    record.written = writer.fields.map((field, place) => {
      const index = places[place]
      if (index === undefined) return { field }
      return { field, target: { index, resolution: resolve(field.type, reader.fields[index].type) } }
    })
    const filled = new Set(places)
    reader.fields.forEach((field, index) => {
      if (filled.has(index)) return
      const bytes = defaultBytes(field)
      if (bytes) record.defaults.push({ index, bytes, resolution: resolve(field.type, field.type) })
      else record.unfilled.push(field)
    })
    return record
  }

  function resolve(writer: AvroType, reader: AvroType): Resolution {
    if (writer.kind === 'union')
      return { kind: 'choice', branches: writer.branches.map((branch) => resolve(branch, reader)) }
    const candidates = reader.kind === 'union' ? reader.branches : [reader]
    const distances = candidates.map((candidate) => (candidate === writer ? -1 : distance(writer, candidate)))
    const nearest = Math.min(...distances)
    if (nearest === NO_MATCH) return { kind: 'mismatch', writer, reader }
    if (reader.kind === 'union') {
      const index = distances.indexOf(nearest)
      return { kind: 'branch', reader, index, resolution: resolve(writer, candidates[index]) }
    }
    switch (writer.kind) {
      case 'record':
        return resolveRecord(writer, reader as AvroRecord)
      case 'array':
      case 'map':
        return { kind: 'collection', writer, item: resolve(writer.item, (reader as AvroCollection).item) }
      case 'enum': {
        const target = reader as AvroEnum
        const listed = new Map<unknown, number>(target.symbols.map((symbol, place) => [symbol, place]))
        const places = writer.symbols.map((symbol) => listed.get(symbol) ?? listed.get(target.default) ?? -1)
        return { kind: 'enum', writer, reader: target, places }
      }
      default:
        return { kind: 'scalar', writer, reader: reader as Scalar }
    }
  }

  return resolve(writerSchema, readerSchema)
}

export interface Visit {
  resolution: Resolution
  /** The names of the fields that lead to it. */
  path: string[]
  /** Whether only some values get there: those of one branch of the writer's union. */
  isConditional: boolean
}

/** Every part of a resolution. A record that is used in several places comes once as conditional and once as not. */
export function partsOf(root: Resolution): Visit[] {
  const visits: Visit[] = []
  const seen = new Map<Resolution, boolean>()
  function visit(resolution: Resolution, path: string[], isConditional: boolean): void {
    if (seen.has(resolution) && (isConditional || !seen.get(resolution))) return
    seen.set(resolution, isConditional)
    visits.push({ resolution, path, isConditional })
    if (resolution.kind === 'collection') visit(resolution.item, path, isConditional)
    if (resolution.kind === 'branch') visit(resolution.resolution, path, isConditional)
    if (resolution.kind === 'choice') for (const branch of resolution.branches) visit(branch, path, true)
    if (resolution.kind !== 'record') return
    for (const { target } of resolution.written) {
      if (target)
        visit(
          target.resolution,
          [...path, resolution.reader.fields[target.index].originalName],
          isConditional,
        )
    }
  }
  visit(root, [], false)
  return visits
}

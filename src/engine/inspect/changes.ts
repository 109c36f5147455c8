import type { FieldChange } from '../../contract/inspect.ts'
import { type AvroField, type AvroRecord, type AvroType, declared } from '../formats/avro/schema.ts'

function namedWithin(type: AvroType): AvroType[] {
  if (type.kind === 'union') return type.branches.flatMap(namedWithin)
  return 'item' in type ? namedWithin(type.item) : [type]
}

const recordsWithin = (type: AvroType): AvroRecord[] =>
  namedWithin(type).filter((inner) => inner.kind === 'record')

/** The first record that a type is, or holds as an item or a branch. */
export const recordWithin = (type: AvroType): AvroRecord | undefined => recordsWithin(type)[0]

function label(type: AvroType): string {
  const symbols = namedWithin(type).map((inner) =>
    inner.kind === 'enum' ? ` {${inner.symbols.join(', ')}}` : '',
  )
  return declared(type) + symbols.join('')
}

/** The order of a union's branches or an enum's symbols makes no other type. */
function inOneOrder(type: AvroType): AvroType {
  if (type.kind === 'enum') return { ...type, symbols: type.symbols.toSorted() }
  if ('item' in type) return { ...type, item: inOneOrder(type.item) }
  if (type.kind !== 'union') return type
  return {
    ...type,
    branches: type.branches.map(inOneOrder).sort((one, other) => (declared(one) < declared(other) ? -1 : 1)),
  }
}

/** Each newer field's older self: by name, or else by an alias on either side. */
function olderSelves(older: AvroRecord, newer: AvroRecord): (AvroField | undefined)[] {
  const kept = new Set(newer.fields.map(({ name }) => name))
  const byName = new Map(older.fields.map((field) => [field.name, field]))
  const gone = older.fields.filter(({ name }) => !kept.has(name))
  const byAlias = new Map(gone.flatMap((field) => field.aliases.map((alias) => [alias, field])))
  return newer.fields.map(
    ({ name, aliases }) =>
      byName.get(name) ??
      byName.get(aliases.find((alias) => byName.has(alias) && !kept.has(alias))!) ??
      byAlias.get(name),
  )
}

export function changesBetween(olderRoot: AvroType, newerRoot: AvroType): FieldChange[] {
  const changes: FieldChange[] = []
  /** A record that is used again, or within itself, is compared once. */
  const compared = new Set<string>()

  function compareRecords(older: AvroRecord, newer: AvroRecord, above: string[]): void {
    const pair = JSON.stringify([older.name, newer.name])
    if (compared.has(pair)) return
    compared.add(pair)
    const selves = olderSelves(older, newer)
    newer.fields.forEach(({ name, originalName, type }, place) => {
      const [before, path] = [selves[place], [...above, originalName]]
      if (!before) return changes.push({ kind: 'added', path, older: null, newer: label(type) })
      if (before.name !== name) changes.push({ kind: 'renamed', path, older: before.name, newer: name })
      compareTypes(before.type, type, path)
    })
    const kept = new Set(selves)
    for (const { originalName, type } of older.fields.filter((field) => !kept.has(field)))
      changes.push({ kind: 'removed', path: [...above, originalName], older: label(type), newer: null })
  }

  function compareTypes(older: AvroType, newer: AvroType, path: string[]): void {
    const labels = { older: label(older), newer: label(newer) }
    if (label(inOneOrder(older)) !== label(inOneOrder(newer)))
      changes.push({ kind: 'retyped', path, ...labels })
    const [before, after] = [older, newer].map(recordsWithin)
    for (const record of after) {
      const self =
        before.length === 1 && after.length === 1
          ? before[0]
          : before.find(({ name }) => name === record.name)
      if (self) compareRecords(self, record, path)
    }
  }

  compareTypes(olderRoot, newerRoot, [])
  return changes
}

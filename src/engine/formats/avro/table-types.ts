import type { DataType, Field } from '../../../contract/data-type.ts'
import type { Notice } from '../../../contract/dataset.ts'
import { LIMITS } from '../../../contract/limits.ts'
import { tooDeep, tooManyColumns } from '../../columns/limit.ts'
import { distinctNames } from '../../columns/names.ts'
import { fieldLabel } from './mismatches.ts'
import { type AvroRecord, type AvroType, type AvroUnion, shortName } from './schema.ts'

/** The one column of a file whose rows are not records. */
const ONLY_COLUMN = 'value'
const TEXT: DataType = { kind: 'text' }

export const realBranches = ({ branches }: AvroUnion): AvroType[] =>
  branches.filter(({ kind }) => kind !== 'null')

export const branchName = (type: AvroType): string => ('name' in type ? shortName(type.name!) : type.kind)

export const hasColumns = (root: AvroType): root is AvroRecord =>
  root.kind === 'record' && root.fields.length > 0

export const noticeAt = (path: string[], level: Notice['level'], words: string): Notice => ({
  level,
  column: path[0],
  message: `${fieldLabel(path)} ${words}`,
})

function isPair(item: AvroType): boolean {
  if (item.kind !== 'record' || item.isRecursive || item.fields.length !== 2) return false
  return !['union', 'null'].includes(item.fields[0].type.kind)
}

/** The columns that a schema's values become. */
export function tableOf(root: AvroType): { fields: Field[]; notices: Notice[] } {
  const notices: Notice[] = []
  // Named types that use each other twice over make a table far larger than their schema.
  let leaves = 0

  function leaf(type: DataType, path: string[], remark?: string): DataType {
    if (++leaves > LIMITS.columns) throw tooManyColumns()
    if (remark) notices.push(noticeAt(path, 'info', remark))
    return type
  }

  function fieldsOf(names: string[], types: AvroType[], path: string[], depth: number): Field[] {
    return names.map((name, place) => ({ name, type: typeOf(types[place], [...path, name], depth + 1) }))
  }

  function members({ fields }: AvroRecord, path: string[], depth: number): Field[] {
    const names = fields.map(({ originalName }) => originalName)
    const types = fields.map(({ type }) => type)
    return fieldsOf(path.length > 0 ? distinctNames(names) : names, types, path, depth)
  }

  function typeOf(type: AvroType, path: string[], depth: number): DataType {
    if (depth > LIMITS.nesting) throw tooDeep()
    switch (type.kind) {
      case 'enum':
        return leaf(TEXT, path)
      case 'record':
        if (type.isRecursive)
          return leaf(TEXT, path, 'can contain itself to any depth, so it is read as JSON text.')
        if (type.fields.length === 0)
          return leaf(TEXT, path, 'is a record with no fields, so it is read as {}.')
        return { kind: 'struct', fields: members(type, path, depth) }
      case 'map':
        return { kind: 'map', key: TEXT, value: typeOf(type.item, path, depth + 1) }
      case 'array': {
        const item = typeOf(type.item, path, depth + 1)
        if (!type.isMarkedAsMap || !isPair(type.item) || item.kind !== 'struct') return { kind: 'list', item }
        return { kind: 'map', key: item.fields[0].type, value: item.fields[1].type }
      }
      case 'union': {
        const branches = realBranches(type)
        if (branches.length === 0) return leaf({ kind: 'null' }, path)
        if (branches.length === 1) return typeOf(branches[0], path, depth)
        const names = distinctNames(branches.map(branchName))
        notices.push(
          noticeAt(path, 'info', `can be of several types, so it has a field for each: ${names.join(', ')}.`),
        )
        return { kind: 'struct', fields: fieldsOf(names, branches, path, depth) }
      }
      default: {
        const isLong = type.logical?.includes('decimal') && type.type.kind === 'text'
        const remark = 'can have more than 38 digits, so it is read as text, with every digit.'
        return leaf(type.type, path, isLong ? remark : undefined)
      }
    }
  }

  return { fields: hasColumns(root) ? members(root, [], 0) : fieldsOf([ONLY_COLUMN], [root], [], 0), notices }
}

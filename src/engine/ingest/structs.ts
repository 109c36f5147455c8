import type { Column } from '../../contract/columns.ts'
import { columnTypeOf, type DataType, type Field } from '../../contract/data-type.ts'
import { NO_EVIDENCE } from '../columns/evidence.ts'
import { repeats } from '../columns/nesting.ts'
import { dataTypeOf } from '../formats/parquet/schema.ts'
import { counted } from '../text/words.ts'
import type { FinalColumn } from './findings.ts'

const SHOWN_FIELDS = 8

/** Runs of leaves that lie in one column, or in one field of the level above `depth`. */
function byField(leaves: FinalColumn[], depth: number): FinalColumn[][] {
  return [...Map.groupBy(leaves, ({ path, key }) => path?.[depth].name ?? { key }).values()]
}

function typeAt(leaves: FinalColumn[], depth: number): DataType {
  const [{ path = [], decision }] = leaves
  if (path.length === depth + 1) return dataTypeOf(decision.type)
  if (repeats(path[depth + 1].id)) return { kind: 'list', item: typeAt(leaves, depth + 2) }
  const fields = byField(leaves, depth + 1).map((field) => ({
    name: field[0].path![depth + 1].name!,
    type: typeAt(field, depth + 1),
  }))
  return { kind: 'struct', fields }
}

function structOf(leaves: FinalColumn[]): FinalColumn {
  const [first] = leaves
  const name = first.path![0].name!
  const type = columnTypeOf(typeAt(leaves, 0))
  const fields = leaves
    .slice(0, SHOWN_FIELDS)
    .map(({ column, decision }) => `${column.name.slice(name.length + 1)} (${decision.type.kind})`)
  if (leaves.length > SHOWN_FIELDS) fields.push(counted(leaves.length - SHOWN_FIELDS, 'other field'))
  const reason = `It holds ${new Intl.ListFormat('en-GB').format(fields)}.`
  const column: Column = { name, sourceName: name, type, reason, examples: [], missingMarkers: [] }
  const options = leaves.every((leaf) => leaf.options.leaveOut) ? { leaveOut: true } : {}
  return { ...first, column, decision: { type, reason }, options, evidence: NO_EVIDENCE, leaves }
}

/** Makes one column of the leaves that are fields of one. */
export function gatherStructs(leaves: FinalColumn[]): FinalColumn[] {
  return byField(leaves, 0).map((field) =>
    field[0].path?.slice(1).some(({ name }) => name !== undefined) ? structOf(field) : field[0],
  )
}

export function leavesOf(columns: FinalColumn[]): FinalColumn[] {
  return columns.flatMap((column) => column.leaves ?? column)
}

export function fieldOf({ column, leaves }: Pick<FinalColumn, 'column' | 'leaves'>): Field {
  return { name: column.name, type: leaves ? typeAt(leaves, 0) : dataTypeOf(column.type) }
}

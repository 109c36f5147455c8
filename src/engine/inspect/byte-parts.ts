import type { Anatomy } from '../../contract/anatomy.ts'
import { type BytePart, type ColumnSummary, groupsCalled } from '../../contract/inspect.ts'

const sumOf = (parts: { bytes: number }[]): number => parts.reduce((sum, { bytes }) => sum + bytes, 0)

function columnParts(columns: (ColumnSummary & { column: number })[], depth: number): BytePart[] {
  return [...Map.groupBy(columns, ({ path }) => path[depth])].map(([name, members]): BytePart => {
    const own = members.filter(({ path }) => path.length === depth + 1)
    const children = columnParts(
      members.filter(({ path }) => path.length > depth + 1),
      depth + 1,
    )
    const itself = { bytes: sumOf(own), column: own[0]?.column, children: [] }
    if (children.length === 0) return { name, ...itself }
    // In ORC, a list or a struct has streams of its own.
    if (itself.bytes > 0) children.push({ name: 'nulls and lengths', ...itself })
    return { name, bytes: sumOf(members), children }
  })
}

function overheadOf(
  { format, groups, groupNoun, bytes, overhead }: Anatomy,
  inColumns: number,
): [string, number][] {
  if (overhead) return overhead
  const last = groups.at(-1)
  if (!last) return format === 'sequencefile' ? [] : [['Header and footer', bytes]]
  return [
    [format === 'arrow' ? 'Schema and dictionaries' : 'Header', groups[0].offset],
    [`Metadata of ${groupsCalled(groupNoun)}`, sumOf(groups) - inColumns],
    ['Footer', bytes - last.offset - last.bytes],
  ]
}

/** Where a file's bytes go. */
export function byteParts(anatomy: Anatomy, columns: ColumnSummary[]): BytePart[] {
  const { format, groups, bytes } = anatomy
  const isUncounted = format === 'sequencefile' && groups.length === 0
  const rows = isUncounted ? { name: 'Header and rows', bytes } : { name: 'Rows', bytes: sumOf(groups) }
  const values =
    columns.length > 0
      ? columnParts(
          columns.map((summary, column) => ({ ...summary, column })),
          0,
        )
      : [{ ...rows, children: [] }]
  const overheadPart = (name: string, bytes: number): BytePart => ({
    name,
    bytes,
    isOverhead: true,
    children: [],
  })
  const known = [...values, ...overheadOf(anatomy, sumOf(values)).map((part) => overheadPart(...part))]
  const rest = bytes - sumOf(known)
  // Metadata that claims more than the file holds shows as a negative rest.
  return [...known, overheadPart(rest < 0 ? 'Claimed but absent' : 'Other', rest)].filter(
    (part) => part.bytes !== 0 || !part.isOverhead,
  )
}

import { resolve } from 'node:path'
import type { Anatomy, SchemaNode } from '../contract/anatomy.ts'
import { SluiceError } from '../contract/errors.ts'
import { type AnatomySummary, groupsCalled, type Skipping } from '../contract/inspect.ts'
import type { Filter } from '../contract/view.ts'
import { inspectFile, summaryOf } from '../engine/inspect/inspection.ts'
import { type FilteredColumn, skippingOf } from '../engine/inspect/skipping.ts'
import { counted, shortened, formatCount } from '../engine/text/words.ts'
import { workspaceHome } from '../engine/workspace/home.ts'
import { Workspace } from '../engine/workspace/workspace.ts'
import { alignedLines, byteSize, print, printJson, withCleanUp } from './terminal.ts'

const SHOWN_GROUPS = 20
const CONDITION = /^\s*(?:(<=|>=|!=|=|<|>|contains\s)\s*(.*?)|is (not )?missing)\s*$/s

const figure = (count: number | null): string => (count === null ? '' : formatCount(count))

/** A name may hold anything, so the file's own names tell where it ends. */
function filterOf(text: string, names: string[]): Filter {
  const column = names.find((name) => text.startsWith(name) && CONDITION.test(text.slice(name.length)))
  if (column === undefined) {
    throw new SluiceError('usage', `“${text}” is not a column of the file followed by a condition.`, {
      advice:
        'After the name, write =, !=, <, <=, >, >= or contains and a value, or “is missing” or “is not missing”.',
    })
  }
  const [, op, value, not] = CONDITION.exec(text.slice(column.length))!
  if (!op) return { column, op: not ? 'present' : 'missing' }
  return { column, op: op.trim() as '=', value: value.replace(/^(['"])(.*)\1$/s, '$2') }
}

function filteredBy(conditions: string[], { schema }: Anatomy): FilteredColumn[] {
  const names = schema.map(({ name }) => name).sort((one, other) => other.length - one.length)
  const filters = conditions.map((text) => filterOf(text, names))
  return [...Map.groupBy(filters, ({ column }) => column)].map(([name, filters]) => ({
    name,
    sourceName: name,
    filters,
  }))
}

function schemaLines(nodes: SchemaNode[], indent = '  '): string[] {
  return nodes.flatMap(({ name, declared, children }) => [
    `${indent}${name}: ${declared}`,
    ...schemaLines(children, `${indent}  `),
  ])
}

function summaryLines(summary: AnatomySummary): string[] {
  const { format, version, writer, codecs, packing, bytes, rows, groupCount, groupNoun, metadata, columns } =
    summary
  const facts = [
    [
      'Format',
      [format, version].filter(Boolean).join(' ') +
        (packing.length > 0 ? `, in ${packing.join(' and ')}` : ''),
    ],
    ['Writer', writer ?? 'not stated'],
    ['Codec', codecs.join(', ') || 'none'],
    ['Size', counted(bytes, 'byte')],
    [
      'Rows',
      rows === null
        ? 'not stated'
        : `${figure(rows)} in ${figure(groupCount)} ${groupsCalled(groupNoun, groupCount)}`,
    ],
    ...metadata.map(([key, value]) => ['Metadata', `${key} = ${shortened(value, 80)}`]),
  ]
  const parts = [
    ...columns.map(({ path, bytes, nulls, min, max, encodings }) => [
      path.join('.'),
      figure(bytes),
      figure(nulls),
      ...[min, max].map((bound) => shortened(bound ?? '', 29)),
      encodings.join(' '),
    ]),
    ...summary.parts
      .filter(({ isOverhead }) => isOverhead || columns.length === 0)
      .map(({ name, bytes }) => [`(${name.toLowerCase()})`, figure(bytes)]),
  ]
  return [
    ...alignedLines(facts, [0, 1]),
    '',
    'Schema',
    ...schemaLines(summary.schema),
    '',
    ...alignedLines(
      [
        columns.length > 0 ? ['column', 'bytes', 'nulls', 'min', 'max', 'encodings'] : ['part', 'bytes'],
        ...parts,
      ],
      [0, 3, 4, 5],
    ),
  ]
}

function groupLines({ groups, groupNoun }: Anatomy, skipping?: Skipping): string[] {
  if (groups.length === 0) return []
  const rows = groups.slice(0, SHOWN_GROUPS).map(({ offset, rows, bytes }, index) => {
    const by = skipping?.filtered[skipping.ruledOutBy[index]]
    return [...[index + 1, offset, rows, bytes].map(figure), by ? `skipped by ${by.name}` : '']
  })
  const more = groups.length - rows.length
  return [
    '',
    ...alignedLines([[groupNoun, 'offset', 'rows', 'bytes', ''], ...rows], [4]),
    ...(more > 0 ? [`and ${figure(more)} more, which --json lists`] : []),
  ]
}

function skippingLines({ all, skipped, filtered }: Skipping, { groupNoun }: Anatomy): string[] {
  return [
    '',
    `${figure(skipped.groups)} of ${figure(all.groups)} ${groupsCalled(groupNoun, all.groups)} can be skipped: ${figure(skipped.rows)} of ${counted(all.rows, 'row')}, ${byteSize(skipped.bytes)} of ${byteSize(all.bytes)}.`,
    ...filtered.map(({ name, groups, limits }) =>
      [`  ${name} rules out ${figure(groups)}.`, ...limits].join(' '),
    ),
  ]
}

export async function inspectCommand(
  input: string,
  { member, json, where }: { member?: string; json?: boolean; where?: string[] },
): Promise<void> {
  const workspace = new Workspace(workspaceHome())
  const folder = workspace.newWorkFolder()
  const inspected = await withCleanUp(
    () => inspectFile({ path: resolve(input), member }, folder),
    () => {
      workspace.scratch.remove(folder)
      workspace.close()
    },
  )
  const [{ anatomy }, summary] = [inspected, summaryOf(inspected)]
  const skipping = where && skippingOf(anatomy, filteredBy(where, anatomy))
  if (json) printJson({ ...summary, groups: anatomy.groups, skipping })
  else
    print([
      ...summaryLines(summary),
      ...groupLines(anatomy, skipping),
      ...(skipping ? skippingLines(skipping, anatomy) : []),
    ])
}

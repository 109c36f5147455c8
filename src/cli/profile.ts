import { type Column, type ColumnType, isNumeric, typeLabel } from '../contract/columns.ts'
import type { RowAccounting } from '../contract/dataset.ts'
import type { ColumnProfile } from '../contract/view.ts'

import { counted, formatCount, shortened } from '../engine/text/words.ts'
import { type InputFlags, sourceOf } from './inputs.ts'
import { readOptionsOf } from './read-options.ts'
import {
  alignedLines,
  printable,
  printData,
  printNotices,
  reportSetAside,
  terminalMeter,
} from './terminal.ts'
import { withWorkspace } from './with-workspace.ts'

/** For fewer, a query each is quick enough. */
const MANY_COLUMNS = 100

type Profiled = Pick<Column, 'sourceName' | 'type'> & ColumnProfile

/** Numbers are written with all their digits, which `JSON.stringify` would round. */
function jsonValue(text: string | null, type: ColumnType): unknown {
  const isLiteral =
    text !== null && ((isNumeric(type) && /\d/.test(text)) || (type.kind === 'boolean' && !type.listDepth))
  return isLiteral ? (JSON as unknown as { rawJSON(text: string): unknown }).rawJSON(text) : text
}

function asJson(rows: RowAccounting, columns: Profiled[]): string {
  const described = columns.map(
    ({ sourceName, type, nulls, distinct, mean, stddev, longest, ...profile }) => {
      const [min, max, sum, lowerQuartile, median, upperQuartile] = [
        profile.min,
        profile.max,
        profile.sum,
        profile.lowerQuartile,
        profile.median,
        profile.upperQuartile,
      ].map((text) => jsonValue(text, type))
      const top = profile.top.map((entry) => ({ ...entry, value: jsonValue(entry.value, type) }))
      return {
        name: sourceName,
        type: typeLabel(type),
        nulls,
        distinct,
        min,
        max,
        sum,
        mean,
        median,
        stddev,
        lowerQuartile,
        upperQuartile,
        longest,
        top,
      }
    },
  )
  return JSON.stringify({ rows: rows.kept, rejectedRows: rows.setAside, columns: described }, null, 2)
}

const HEADINGS = [
  'column',
  'type',
  'nulls',
  'distinct',
  'min',
  'median',
  'max',
  'mean',
  'stddev',
  'most common',
]
const LEFT_ALIGNED = [0, 1, HEADINGS.length - 1]

function asTable(rows: RowAccounting, columns: Profiled[]): string {
  const value = (text: string | null = null): string => shortened(printable(text ?? ''), 26)
  const rounded = (number: number | null): string =>
    number === null ? '' : String(Number(number.toPrecision(6)))
  const lines = columns.map(
    ({ sourceName, type, nulls, distinct, min, median, max, mean, stddev, top: [common] }) => [
      printable(sourceName),
      typeLabel(type),
      ...[nulls, distinct].map(formatCount),
      ...[min, median, max].map(value),
      ...[mean, stddev].map(rounded),
      common ? `${value(common.value)} (${formatCount(common.count)})` : '',
    ],
  )
  return [
    `${counted(rows.kept, 'row')}, ${counted(columns.length, 'column')}`,
    '',
    ...alignedLines([HEADINGS, ...lines], LEFT_ALIGNED),
  ].join('\n')
}

export async function profileCommand(
  inputs: string[],
  flags: InputFlags & { json?: boolean },
): Promise<void> {
  const source = await sourceOf(inputs, flags)
  await withWorkspace(async (workspace) => {
    const { dataset, profiles } = await workspace.read(source, readOptionsOf(flags), terminalMeter())
    if (dataset.columns.length - profiles.size >= MANY_COLUMNS) {
      const { profilesFromPages } = await import('../engine/profile/from-pages.ts')
      for (const [name, profile] of profilesFromPages(dataset, profiles)) profiles.set(name, profile)
    }
    const columns: Profiled[] = []
    for (const { name, sourceName, type } of dataset.columns) {
      columns.push({
        sourceName,
        type,
        ...(profiles.get(sourceName) ?? (await workspace.profile(dataset, name))),
      })
    }
    printNotices(dataset.notices)
    printData(`${(flags.json ? asJson : asTable)(dataset.rows, columns)}\n`)
    reportSetAside(dataset)
  })
}

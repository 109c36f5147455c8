import { resolve } from 'node:path'
import { type Column, type ColumnType, isNumeric, typeLabel } from '../contract/columns.ts'
import type { RowAccounting } from '../contract/dataset.ts'
import type { ColumnProfile } from '../contract/view.ts'
import { profileSource } from '../engine/profile/source.ts'
import { counted, shortened } from '../engine/text/words.ts'
import { workspaceHome } from '../engine/workspace/home.ts'
import { Workspace } from '../engine/workspace/workspace.ts'
import { type ReadFlags, readOptionsOf } from './read-options.ts'
import { EXIT, printable, printNotices, say, terminalMeter, withCleanUp } from './terminal.ts'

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
const LEFT_ALIGNED = new Set([0, 1, HEADINGS.length - 1])

function asTable(rows: RowAccounting, columns: Profiled[]): string {
  const value = (text: string | null = null): string => shortened(printable(text ?? ''), 26)
  const rounded = (number: number | null): string =>
    number === null ? '' : String(Number(number.toPrecision(6)))
  const lines = columns.map(
    ({ sourceName, type, nulls, distinct, min, median, max, mean, stddev, top: [common] }) => [
      printable(sourceName),
      typeLabel(type),
      ...[nulls, distinct].map((count) => count.toLocaleString('en-US')),
      ...[min, median, max].map(value),
      ...[mean, stddev].map(rounded),
      common ? `${value(common.value)} (${common.count.toLocaleString('en-US')})` : '',
    ],
  )
  const widths = HEADINGS.map((heading, index) =>
    Math.max(heading.length, ...lines.map((line) => line[index].length)),
  )
  const pad = (cell: string, index: number): string =>
    LEFT_ALIGNED.has(index) ? cell.padEnd(widths[index]) : cell.padStart(widths[index])
  return [
    `${counted(rows.kept, 'row')}, ${counted(columns.length, 'column')}`,
    '',
    ...[HEADINGS, ...lines].map((line) => line.map(pad).join('  ').trimEnd()),
  ].join('\n')
}

export async function profileCommand(input: string, flags: ReadFlags & { json?: boolean }): Promise<void> {
  const workspace = new Workspace(workspaceHome())
  const folder = workspace.newWorkFolder()
  const { dataset, profiles } = await withCleanUp(
    () =>
      profileSource(
        workspace,
        { path: resolve(input), member: flags.member },
        readOptionsOf(flags),
        folder,
        terminalMeter(),
      ),
    () => workspace.scratch.remove(folder),
  )
  workspace.close()
  const { rows, notices, setAside } = dataset
  printNotices(notices)
  const columns = dataset.columns.map(({ sourceName, type }, index) => ({
    sourceName,
    type,
    ...profiles[index],
  }))
  process.stdout.write(`${(flags.json ? asJson : asTable)(rows, columns)}\n`)
  if (rows.setAside === 0) return
  say(
    `Set aside ${counted(rows.setAside, 'row')}, the first on line ${setAside[0].line}: ${setAside[0].reason}`,
  )
  process.exitCode = EXIT.setAside
}

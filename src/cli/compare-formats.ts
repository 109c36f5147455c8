import {
  COLUMN_READS,
  COMPARISON_METHOD,
  type FormatComparison,
  type FormatResult,
  USUAL_CHOICES,
} from '../contract/format-comparison.ts'
import { choiceLabel, type FormatChoice } from '../contract/recipe.ts'
import { compareFormats } from '../engine/compare/compare.ts'
import { checkSettings } from '../engine/export/settings.ts'
import { counted } from '../engine/text/words.ts'
import { type InputFlags, sourceOf } from './inputs.ts'
import { readOptionsOf } from './read-options.ts'
import {
  alignedLines,
  byteSize,
  EXIT,
  print,
  printJson,
  printNotices,
  reportSetAside,
  terminalMeter,
} from './terminal.ts'
import { withWorkspace } from './with-workspace.ts'

interface CompareFlags extends InputFlags {
  format?: FormatChoice[]
  rows?: number
  average?: string
  json?: boolean
}

const seconds = (time: number): string => `${time.toFixed(3)} s`

function cellsOf(result: FormatResult): string[] {
  if ('failure' in result) return [choiceLabel(result), '', '', '', '', result.failure.message]
  const { bytes, writeSeconds, readSeconds, average } = result
  const averaging = average ? [seconds(average.seconds), COLUMN_READS[average.reads]] : []
  return [choiceLabel(result), byteSize(bytes), seconds(writeSeconds), seconds(readSeconds), ...averaging]
}

function asLines({ rows, columns, average, results }: FormatComparison): string[] {
  const averaged = average
    ? `The average of ${average.column} is ${average.value}.`
    : 'There are no numbers to average.'
  return [
    `${counted(rows, 'row')}, ${counted(columns, 'column')}. ${averaged}`,
    '',
    ...alignedLines(
      [['Format', 'Size', 'Write', 'Full read', 'Average', ''], ...results.map(cellsOf)],
      [0, 5],
    ),
    '',
    ...COMPARISON_METHOD,
  ]
}

export async function compareFormatsCommand(inputs: string[], flags: CompareFlags): Promise<void> {
  const { format: choices = USUAL_CHOICES, rows, average: column } = flags
  choices.forEach(checkSettings)
  const source = await sourceOf(inputs, flags)
  await withWorkspace(async (workspace) => {
    const { dataset } = await workspace.read(source, readOptionsOf(flags), terminalMeter())
    const comparison = await compareFormats(
      dataset,
      { choices, rows, column },
      workspace.newFolder(),
      terminalMeter(),
    )
    printNotices(dataset.notices.filter(({ level }) => level === 'warning'))
    if (flags.json) printJson({ ...comparison, method: COMPARISON_METHOD })
    else print(asLines(comparison))
    reportSetAside(dataset)
    const failures = comparison.results.filter((result) => 'failure' in result).length
    if (failures > 0) process.exitCode = failures < choices.length ? EXIT.someFailed : EXIT.failed
  })
}

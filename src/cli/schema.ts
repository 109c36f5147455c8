import type { Dialect, SchemaComparison } from '../contract/inspect.ts'
import type { ReadOptions, Source } from '../contract/recipe.ts'
import { type Compared, comparedFile, comparedTable, compareSchemas } from '../engine/inspect/compare.ts'
import type { Profiled } from '../engine/inspect/dataset.ts'
import { schemaText } from '../engine/inspect/schema-text.ts'
import { asRead } from '../engine/steps/shaper.ts'
import { type InputFlags, sourceOf } from './inputs.ts'
import { type ReadFlags, readOptionsOf } from './read-options.ts'
import {
  alignedLines,
  EXIT,
  print,
  printJson,
  printData,
  printNotices,
  reportSetAside,
  say,
  terminalMeter,
} from './terminal.ts'
import { withWorkspace } from './with-workspace.ts'

type ReadTable = (source: Source, options: ReadOptions) => Promise<Profiled>

function withTables(work: (read: ReadTable) => Promise<void>): Promise<void> {
  return withWorkspace((workspace) =>
    work(async (source, options) => {
      const { dataset, profiles } = await workspace.read(source, options, terminalMeter())
      printNotices(dataset.notices)
      reportSetAside(dataset)
      // A command's result does not depend on names that were changed in the window.
      const table = asRead(dataset)
      return {
        dataset: table,
        scratch: workspace.newFolder(),
        profile: async (name) => profiles.get(name) ?? workspace.profile(table, name),
      }
    }),
  )
}

export async function schemaCommand(
  inputs: string[],
  flags: InputFlags & { as: Dialect; declared?: boolean; name?: string },
): Promise<void> {
  const source = await sourceOf(inputs, flags)
  await withTables(async (read) => {
    const request = { dialect: flags.as, narrow: !flags.declared, name: flags.name }
    const { text, caveats } = await schemaText(await read(source, readOptionsOf(flags)), request)
    for (const { level, message } of caveats) say(`${level === 'lossy' ? 'Warning' : 'Note'}: ${message}`)
    printData(text)
  })
}

function comparisonLines({ changes, backward, forward, assumptions }: SchemaComparison): string[] {
  const rows = changes.map(({ kind, path, older, newer }) => [
    kind,
    path.join('.') || '(row)',
    older ?? '',
    newer ?? '',
  ])
  const verdict = (direction: string, reasons: string[]): string[] => [
    `${direction} compatible: ${reasons.length > 0 ? 'no' : 'yes'}`,
    ...reasons.map((reason) => `  ${reason}`),
  ]
  return [
    ...(rows.length > 0
      ? alignedLines([['change', 'field', 'older', 'newer'], ...rows], [0, 1, 2, 3])
      : ['No field differs.']),
    '',
    ...verdict('Backward', backward),
    ...verdict('Forward', forward),
    ...(assumptions.length > 0 ? ['', ...assumptions] : []),
  ]
}

export function compareSchemasCommand(
  older: string,
  newer: string,
  flags: ReadFlags & { json?: boolean; requireFilled?: boolean; expect?: 'backward' | 'forward' | 'full' },
): Promise<void> {
  return withTables(async (read) => {
    const side = async (input: string): Promise<Compared> =>
      /\.avsc$/i.test(input)
        ? comparedFile(input)
        : comparedTable(
            await read(await sourceOf([input], flags), readOptionsOf(flags)),
            Boolean(flags.requireFilled),
          )
    const comparison = compareSchemas(await side(older), await side(newer))
    const { backward, forward } = comparison
    const compatible = {
      backward: backward.length === 0,
      forward: forward.length === 0,
      full: backward.length + forward.length === 0,
    }
    if (flags.json) printJson({ compatible, ...comparison })
    else print(comparisonLines(comparison))
    if (flags.expect && !compatible[flags.expect]) process.exitCode = EXIT.failed
  })
}

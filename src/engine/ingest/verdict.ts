import type { Layout, Notice, SetAsideRow } from '../../contract/dataset.ts'
import { SluiceError } from '../../contract/errors.ts'
import { LIMITS } from '../../contract/limits.ts'
import type { ReadOptions } from '../../contract/recipe.ts'
import { inSource } from '../bytes/faults.ts'
import { placeOf } from '../columns/evidence.ts'
import { tooManyColumns } from '../columns/limit.ts'
import { ITEMS, WHOLE } from '../formats/json/plan.ts'
import type { TextFormatName } from '../formats/table.ts'
import { NO_RECORD } from '../formats/text-format.ts'
import { counted } from '../text/words.ts'
import type { Draft } from './draft.ts'
import { emptyKnowledge, type FinalColumn, finalLeaves, mergeKnowledge } from './findings.ts'
import type { Hindsight } from './hindsight.ts'
import type { TextIngest } from './ingest-text.ts'
import { type FileReading, type Lot, optionsIn } from './lot.ts'
import type { Knowledge } from './scanned-chunk.ts'
import { gatherStructs, leavesOf } from './structs.ts'
import { type Totals, totalsOf } from './totals.ts'

/** What all files together come to. */
export interface Verdict {
  layout: Layout
  known: Knowledge
  columns: FinalColumn[]
  /** Also of the fields of structs, and of what is left out. */
  names: string[]
  totals: Totals
}

/** That of the first file with records, under the encoding of any that is not UTF-8. */
function layoutOfAll(lots: Lot[]): FileReading['layout'] | undefined {
  const layouts = lots.flatMap(({ files }) => files.flatMap(({ reading }) => reading?.layout ?? []))
  const layout =
    layouts.find(({ format, settings }) => format !== 'xml' || !settings.recordPath?.endsWith(NO_RECORD)) ??
    layouts.at(-1)
  const { encoding } =
    (layouts.find(({ settings }) => settings.encoding !== 'utf-8') ?? layout)?.settings ?? {}
  return layout && { ...layout, settings: { ...layout.settings, encoding } }
}

/** A chunk in which no record has a column does not count its gaps, and where chunks end must not show. */
function countAbsences(leaves: FinalColumn[], lots: Lot[]): void {
  const files = lots.flatMap((lot) => lot.files)
  for (const { key, column, evidence, path = [] } of leaves) {
    if (column.type.listDepth || path.length > 1) continue
    const cells = files.reduce((sum, { kinds, kept }) => sum + (kinds.has(key) ? kept : 0), 0)
    const uncounted = Object.values(evidence.gaps).reduce(
      (left, count) => left - count,
      cells - evidence.values,
    )
    const gaps =
      uncounted > 0 ? { ...evidence.gaps, '': (evidence.gaps[''] ?? 0) + uncounted } : evidence.gaps
    column.gaps = Object.entries(gaps).sort(([a], [b]) => Number(!a) - Number(!b))
  }
}

/** Decides every column, from all that has been read. */
export function judge(
  { files }: Pick<TextIngest, 'files'>,
  hindsight: Hindsight,
  { lots }: Pick<Draft, 'lots'>,
): Verdict {
  const name =
    files.length > 3
      ? `${files[0].name} and ${counted(files.length - 1, 'other file')}`
      : files.map((file) => file.name).join(', ')
  const layout = layoutOfAll(lots)
  if (!layout) refuseEmptiness(name, { settings: {} })
  const totals = totalsOf(lots, layout.format, files.length > 1)
  if (!layout.dump) hindsight.weighRecords(totals.rows.kept, totals.mostSkipped)
  const known = emptyKnowledge(hindsight.keys)
  for (const lot of lots) mergeKnowledge(known, lot.known, optionsIn(lot))
  const all = finalLeaves(known, layout.format, hindsight.options)
  if (all.length === 0) refuseEmptiness(name, layout, totals.firstSetAside[0])
  if (all.length > LIMITS.columns) throw inSource(name, tooManyColumns())
  const written = lots.flatMap(({ groups }) => groups.map((group) => group.written))
  hindsight.checkNames(all, written, [...known.evidence.keys()])
  const leaves = all.filter(({ options }) => !options.leaveOut)
  if (leaves.length === 0) throw new SluiceError('usage', `${name}: Every column is left out.`)
  hindsight.settleConventions(leaves)
  refuseMisfits(files.length > 1 ? '' : `${name}: `, leaves)
  hindsight.explainPresets(leaves)
  if (layout.format === 'xml') countAbsences(leaves, lots)
  const names = all.flatMap(({ column, path = [] }) => {
    const parts = path.flatMap((level) => level.name ?? [])
    return [column.sourceName, ...parts.map((_, index) => parts.slice(0, index + 1).join('.'))]
  })
  return { layout, known, columns: gatherStructs(leaves), names, totals }
}

const FORMAT_NAMES = { xml: 'XML', json: 'JSON', delimited: 'delimited text' }

export function refuseMixedFormats(name: string, own: TextFormatName, earlier: TextFormatName): void {
  if (own === earlier) return
  throw new SluiceError(
    'usage',
    `${name}: ${FORMAT_NAMES[own]} and ${FORMAT_NAMES[earlier]} cannot be merged.`,
    {
      advice:
        'Read each kind of file by itself. In a store, give such a file a rule of its own, or ignore it.',
    },
  )
}

function refuseEmptiness(
  name: string,
  { format, settings: { recordPath }, recordPaths = [] }: Partial<Layout> & Pick<Layout, 'settings'>,
  fault?: SetAsideRow,
): never {
  const isAtTop = recordPath === WHOLE || recordPath === ITEMS
  if (!recordPath || (format === 'xml' && recordPath.endsWith(NO_RECORD)) || (isAtTop && !fault)) {
    throw new SluiceError('unsupported', `${name}: It is empty.`, {
      advice: 'Choose a file that has at least a header or a record.',
    })
  }
  const cause = fault ? ` Line ${fault.line} does not parse. ${fault.reason}` : ''
  if (isAtTop)
    throw new SluiceError('damaged', `${name}: No record can be read.${cause}`, {
      advice: 'Download or export it again.',
    })
  const advice = `Choose another record path${recordPaths.length > 0 ? `, such as ${recordPaths[0]}` : ''}.`
  throw new SluiceError('usage', `${name}: There are no records at ${recordPath}.${cause}`, { advice })
}

/** For overrides that come with no word on what to do with misfits. */
function refuseMisfits(prefix: string, columns: FinalColumn[]): void {
  const misfits = columns.flatMap(({ column, options, evidence }) => {
    const [fit] = Object.values(evidence.fits)
    return options.readAs && !options.misfits && fit?.misfits
      ? [{ column: column.sourceName, count: fit.misfits, examples: fit.odd }]
      : []
  })
  if (misfits.length === 0) return
  const lines = misfits.map(
    ({ column, count, examples: [first] }) =>
      `The type chosen for ${column} does not fit ${counted(count, 'value')}, such as “${first.value}” on ${placeOf(first)}.`,
  )
  throw new SluiceError('misfit', prefix + lines.join(' '), {
    advice: 'Make them missing, or set their rows aside.',
    misfits,
  })
}

/** Tells of types that were chosen for a struct, which has none of its own. */
export function structNotices({ columns: chosen = {} }: ReadOptions, { columns, names }: Verdict): Notice[] {
  const leaves = new Set(leavesOf(columns).map(({ column }) => column.sourceName))
  const structs = new Set(names).difference(leaves)
  return Object.entries(chosen).flatMap(([name, { readAs, leaveOut }]): Notice | [] => {
    const message = `${name} has fields, so the type you chose for it is not used. Choose one for a field, as in ${name}.field.`
    return readAs && !leaveOut && structs.has(name) ? { level: 'warning', message } : []
  })
}

/** Tells of the columns that are left out, and of options for columns that are not among `names`. */
export function optionNotices({ columns = {} }: ReadOptions, names: string[]): Notice[] {
  const known = new Set(names)
  return Object.entries(columns).flatMap(([name, { leaveOut }]): Notice | [] => {
    if (!known.has(name))
      return { level: 'warning', message: `There is no column ${name}, so the options for it are not used.` }
    const choices = [{ label: 'Bring it back', change: { columns: { [name]: { leaveOut: false } } } }]
    return leaveOut ? { level: 'info', message: `${name} is left out, as you chose.`, choices } : []
  })
}

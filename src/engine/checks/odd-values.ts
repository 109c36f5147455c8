import type { CheckResult, Example, Finding } from '../../contract/checks.ts'
import { isText } from '../../contract/columns.ts'
import { sumOf } from '../../contract/lists.ts'
import type { ColumnOptions, ReadAs } from '../../contract/recipe.ts'
import { decide, type Decision, FAMILY_NOUNS } from '../columns/decide.ts'
import { NO_EVIDENCE } from '../columns/evidence.ts'
import { numberInAmount } from '../columns/amounts.ts'
import { mixedConventions } from '../columns/readings.ts'
import { BY_CONVENTION, CODE_LIKE, MISFIT } from '../columns/traits.ts'
import { between, cut, ROW } from '../query/sql.ts'
import type { Stashed } from '../query/stash.ts'
import { counted, formatCount } from '../text/words.ts'
import { filesOf, placeOf } from './files.ts'
import { eachFilled, Fitting, mayBeOdd, screened, type Trial, valuesIn } from './fitting.ts'
import { type CheckedColumn, SLICE_CELLS, type Subject } from './subject.ts'
import { EXAMPLE_CHARACTERS, MAX_EXAMPLES } from './wording.ts'

/** The most common values alone rule out most columns of text, with no query. */
function isPlainlyText(subject: Subject, column: CheckedColumn): boolean {
  const profile = subject.profile(column.sourceName)
  if (!profile) return false
  const fitting = new Fitting(subject.optionsOf(column))
  const top = profile.top.filter(({ value, cut }) => !cut && !value.includes('\0'))
  const unseen = subject.rowCount - profile.nulls - sumOf(top, ({ count }) => count)
  fitting.add(
    top.map(({ value, count }) => ({ bytes: Buffer.from(value), weight: count })),
    0,
    unseen,
  )
  return fitting.trials.length === 0
}

/** Reads on only while some reading could still fit. */
async function fit(subject: Subject, columns: CheckedColumn[]): Promise<Map<CheckedColumn, Fitting>> {
  const fittings = new Map(columns.map((column) => [column, new Fitting(subject.optionsOf(column))]))
  for (let offset = 0; offset < subject.rowCount; offset += SLICE_CELLS) {
    const open = columns.filter((column) => fittings.get(column)!.trials.length > 0)
    if (open.length === 0) break
    const values = await valuesIn(subject, open, offset, SLICE_CELLS)
    const unseen = Math.max(0, subject.rowCount - offset - SLICE_CELLS)
    open.forEach((column, index) => fittings.get(column)!.add(values[index], offset, unseen))
  }
  return fittings
}

const bestOf = ({ trials }: Fitting): Trial | undefined => trials.toSorted((a, b) => a.misfits - b.misfits)[0]

/** The values that do not fit, as lines of hexadecimal. Only the slices that hold some are read again. */
async function* oddLines(
  subject: Subject,
  column: CheckedColumn,
  { slices, parse }: Trial,
): AsyncGenerator<string> {
  for (const offset of slices) {
    const lines: string[] = []
    for (const { bytes } of (await valuesIn(subject, [column], offset, SLICE_CELLS))[0]) {
      eachFilled(bytes, (start, end, from, to) => {
        if (parse(bytes, start, end) === MISFIT) lines.push(`${bytes.toString('hex', from, to)}\n`)
      })
    }
    yield lines.join('')
  }
}

/** The `value` and `position` of each cell of a column that does not fit. */
export function oddCells(subject: Subject, column: CheckedColumn, fitting?: Fitting): Promise<Stashed> {
  return subject.stashedAs(`odd ${column.sql}`, async (asTable) => {
    const best = bestOf(fitting ?? (await fit(subject, [column])).get(column)!)
    const cells = `SELECT ${column.sql} AS value, ${ROW} AS position FROM ${subject.from}`
    if (!best?.misfits) return `${cells} WHERE false`
    const [first, last] = [best.slices[0], best.slices.at(-1)!]
    const odd = await asTable("hex: 'VARCHAR'", oddLines(subject, column, best))
    return `${cells} WHERE ${between(first, last - first + SLICE_CELLS)}
      AND ${screened(column.sql)} IN (SELECT decode(unhex(hex)) FROM ${odd})`
  })
}

/** What the column would be without its odd values. */
function decideWithout(fitting: Fitting, best: Trial, options: ColumnOptions): Decision {
  const tied = fitting.trials.filter(({ misfits }) => misfits === best.misfits)
  const fits = Object.fromEntries(tied.map((trial) => [trial.reading, { ...trial, misfits: 0 }]))
  return best.traits & CODE_LIKE
    ? { type: { kind: 'text' }, reason: '' }
    : decide({ ...NO_EVIDENCE, values: fitting.filled, fits }, options)
}

const MISFIT_FIXES = { missing: 'Treat as missing', 'set-aside': 'Set their rows aside' } as const

/** A fix that sets the column's type, and so needs no list of the odd values. */
function override(
  { type: { kind }, reading }: Decision,
  { traits }: Trial,
  misfits: keyof typeof MISFIT_FIXES,
): [string, ColumnOptions][] {
  if (!reading || reading === 'boolean') return []
  const convention = reading === '.' || reading === ',' ? { decimalMark: reading } : { dateOrder: reading }
  const readAs = (kind === 'instant' ? 'timestamp' : kind) as ReadAs
  return [[MISFIT_FIXES[misfits], { readAs, ...(traits & BY_CONVENTION ? convention : {}), misfits }]]
}

async function findingOf(subject: Subject, column: CheckedColumn, fitting: Fitting): Promise<Finding[]> {
  const best = bestOf(fitting)
  if (!best?.misfits) return []
  const rows = await subject.rows(`
    SELECT ${cut('value', EXAMPLE_CHARACTERS)}, n, first, count(*) OVER (), length(value) > ${EXAMPLE_CHARACTERS}
    FROM (SELECT value, count(*) AS n, min(position) AS first FROM ${(await oddCells(subject, column, fitting)).from} GROUP BY value)
    ORDER BY n DESC, first LIMIT ${MAX_EXAMPLES}`)
  const different = Number(rows[0][3])
  if (!mayBeOdd(best.misfits, different, fitting.filled)) return []

  const files = await filesOf(subject.dataset)
  const values = rows.map(([value]) => value as string)
  const examples = rows.map(([value, count, first]): Example => {
    const known = column.oddValues?.find((odd) => odd.value === value)
    const position = Number(first)
    return {
      value: value as string,
      count: Number(count),
      place: known
        ? `${known.file ?? files.files[0].name}, line ${formatCount(known.line)}`
        : placeOf(files, position),
      rows: { kind: 'alike', position, columns: [column.sourceName] },
    }
  })
  const decision = decideWithout(fitting, best, subject.optionsOf(column))
  const areAllShown = different === rows.length && rows.every((row) => !row[4])
  const choices: [string, ColumnOptions][] =
    best.family === 'number' && values.every((value) => numberInAmount(value.trim()))
      ? [['Convert to numbers', { readAs: 'amount' }]]
      : areAllShown
        ? [subject.treatAsMissing(column, values), ...override(decision, best, 'set-aside')]
        : [...override(decision, best, 'missing'), ...override(decision, best, 'set-aside')]
  const noun = decision.type.kind === 'integer' ? 'integer' : FAMILY_NOUNS[best.family]
  const mixed = mixedConventions(column.name, best.family, values)
  const header = values.includes(column.sourceName) ? ' The header seems to be repeated among the rows.' : ''
  return [
    {
      level: 'warning',
      column: column.name,
      message:
        mixed ??
        `${column.name} is text, but all except ${formatCount(best.misfits)} of its ${counted(fitting.filled, 'value')} are ${noun}s.${header}`,
      count: best.misfits,
      rows: { kind: 'odd', column: column.sourceName },
      examples,
      moreExamples: different - rows.length,
      fixes: subject.fixes(column, mixed ? [] : choices),
    },
  ]
}

export async function checkOddValues(subject: Subject): Promise<CheckResult> {
  const texts = subject.columns.filter((column) => isText(column) && !subject.optionsOf(column).readAs)
  const open = texts.filter((column) => !isPlainlyText(subject, column))
  const findings: Finding[] = []
  for (const batch of subject.inGroups(open)) {
    for (const [column, fitting] of await fit(subject, batch))
      findings.push(...(await findingOf(subject, column, fitting)))
  }
  return {
    checked:
      texts.length > 0
        ? `Checked ${counted(texts.length, 'text column')} for a few odd values among numbers or dates.`
        : 'Every value fits the type of its column.',
    findings,
  }
}

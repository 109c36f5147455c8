import type { CheckResult, Example, Finding } from '../../contract/checks.ts'
import { isText } from '../../contract/columns.ts'
import { sumOf } from '../../contract/lists.ts'
import { MISSING_MARKERS } from '../columns/content.ts'
import { quoteText, stacked } from '../query/sql.ts'
import { counted } from '../text/words.ts'
import { runsWithout } from './drift.ts'
import { inRuns, runsOf } from './runs.ts'
import type { CheckedColumn, Subject } from './subject.ts'
import { named } from './wording.ts'

const SPELLINGS = ['', ...MISSING_MARKERS]
/** With the spaces around it. */
const LONGEST_GAP = 32

/** The SQL for a cell as text, as far as that tells its gaps. A file that lacks the column has none. */
export async function cellOf(subject: Subject, column: CheckedColumn): Promise<string> {
  const without = runsWithout(await runsOf(subject), column.sourceName)
  const text = isText(column) ? column.sql : `CASE WHEN ${column.sql} IS NOT NULL THEN '-' END`
  return without.length > 0 ? `CASE WHEN ${await inRuns(subject, without)} THEN '-' ELSE ${text} END` : text
}

/** The SQL for whether a text is missing, or says that it is. Asking its length first spares trimming long ones. */
export function isGap(text: string): string {
  return `(${text} IS NULL OR CASE WHEN strlen(${text}) <= ${LONGEST_GAP} THEN trim(${text}) IN (${SPELLINGS.map(quoteText)}) END)`
}

const spelled = ({ value }: Example): string =>
  value === null ? 'no value' : value === '' ? 'empty text' : `“${value}”`

function mixed(
  { name, sourceName }: CheckedColumn,
  examples: Example[],
  outcome: string,
): Omit<Finding, 'level'> {
  examples.sort((a, b) => b.count - a.count)
  return {
    column: name,
    message: `${name} marks missing values in ${counted(examples.length, 'way')}: ${named(examples.map(spelled))}. ${outcome}`,
    count: sumOf(examples, ({ count }) => count),
    rows: { kind: 'gaps', column: sourceName },
    examples,
  }
}

/** The table holds only nulls there, so it takes what was counted in reading. */
function inTypedColumn(subject: Subject, column: CheckedColumn): Finding[] {
  const chosen = subject.optionsOf(column).missing ?? []
  const gaps = (column.gaps ?? []).filter(([spelling, count]) => count > 0 && !chosen.includes(spelling))
  if (gaps.length < 2) return []
  const examples = gaps.map(([spelling, count]) => ({ value: spelling || null, count }))
  return [{ level: 'note', ...mixed(column, examples, 'All are read as missing.') }]
}

async function inTextColumns(subject: Subject, columns: CheckedColumn[]): Promise<Finding[]> {
  const cells = stacked(await Promise.all(columns.map((column) => cellOf(subject, column))), subject.from)
  const counts = await subject.rows(
    `SELECT place, value, count(*), min(position) FROM (${cells}) WHERE ${isGap('value')} GROUP BY ALL ORDER BY ALL`,
  )
  return [...Map.groupBy(counts, ([place]) => columns[Number(place)])].flatMap(([column, spellings]) => {
    if (spellings.length < 2) return []
    const examples = spellings.map(([, value, count, position]): Example => ({
      value: value as string | null,
      count: Number(count),
      rows:
        value === null
          ? { kind: 'missing', column: column.sourceName }
          : { kind: 'alike', position: Number(position), columns: [column.sourceName] },
    }))
    const texts = examples.flatMap(({ value }) => value ?? [])
    // XML and quoted CSV tell empty text from no value on purpose.
    if (!texts.some((text) => text.trim())) return []
    const outcome = `As the column is text, ${texts.length > 1 ? 'the markers count as values' : 'the marker counts as a value'}.`
    const fixes = subject.fixes(column, [subject.treatAsMissing(column, texts)])
    return { level: 'warning', ...mixed(column, examples, outcome), fixes }
  })
}

/** Whether reading left it open that a text column holds a marker beside another gap. */
const mayBeMixed = ({ gaps }: CheckedColumn): boolean => !gaps || gaps.length > 1

export async function checkMissingMarkers(subject: Subject): Promise<CheckResult> {
  const typed = subject.columns.filter((column) => !isText(column))
  const findings = typed.flatMap((column) => inTypedColumn(subject, column))
  for (const batch of subject.inGroups(subject.columns.filter(isText).filter(mayBeMixed)))
    findings.push(...(await inTextColumns(subject, batch)))
  const uncounted = typed.filter(({ gaps, missingMarkers }) => !gaps && missingMarkers.length > 0)
  const caveat =
    uncounted.length > 0
      ? ` The spellings in ${named(uncounted.map(({ name }) => name))} were not counted: remove the dataset and open its source again for that.`
      : ''
  return {
    checked: `Checked ${counted(subject.columns.length - uncounted.length, 'column')} for missing values spelled in more than one way, such as empty beside NA.${caveat}`,
    findings,
  }
}

import { type CheckName, type CheckResult, CHECKS, type Finding, type ListedRow } from '../contract/checks.ts'
import type { Dataset } from '../contract/dataset.ts'
import { filesOf } from '../engine/checks/files.ts'
import { listedRows } from '../engine/checks/listings.ts'
import { runCheck, runKeyCheck } from '../engine/checks/run.ts'
import { Subject } from '../engine/checks/subject.ts'
import { counted, formatCount, shortened } from '../engine/text/words.ts'
import { type InputFlags, sourceOf } from './inputs.ts'
import { flagsFor, readOptionsOf } from './read-options.ts'
import { printable, printData, printNotices, reportSetAside, terminalMeter } from './terminal.ts'
import { withWorkspace } from './with-workspace.ts'

const LISTED_IN_JSON = 100
const SHOWN_IN_TEXT = 5
const SHOWN_CHARACTERS = 100

type CheckFlags = InputFlags & { json?: boolean; key?: string[] }
type Listed = Omit<Finding, 'rows'> & { listed?: ListedRow[] }
type Outcome = Omit<CheckResult, 'findings'> & { name: CheckName | 'key'; findings: Listed[] }

async function outcomeOf(subject: Subject, name: Outcome['name'], result: CheckResult): Promise<Outcome> {
  const findings: Listed[] = []
  for (const finding of result.findings) {
    const page =
      finding.listing && (await listedRows(subject, finding.listing, { offset: 0, limit: LISTED_IN_JSON }))
    findings.push({ ...finding, listed: page?.items })
  }
  return { name, ...result, findings }
}

async function asJson({ dataset }: Subject, outcomes: Outcome[]): Promise<string> {
  const files = (await filesOf(dataset)).files.map(({ name, date, kept, setAside, padded }) => ({
    name,
    date,
    rows: kept,
    rejectedRows: setAside,
    shortRows: padded,
  }))
  // The marks that open rows mean something only to the window.
  const withoutMarks = (key: string, value: unknown): unknown =>
    key === 'rows' && typeof value === 'object' ? undefined : value
  const { kept: rows, setAside: rejectedRows } = dataset.rows
  return JSON.stringify({ rows, rejectedRows, files, checks: outcomes }, withoutMarks, 2)
}

function findingLines({ level, message, examples = [], listed = [], fixes = [] }: Listed): string[] {
  const short = (text: string): string => shortened(text, SHOWN_CHARACTERS)
  const details = [
    ...examples.map(
      ({ value, count, place }) =>
        `${formatCount(count)} × ${value === null ? '(no value)' : short(value) || '""'}${place ? `  (${place})` : ''}`,
    ),
    ...listed.map(
      ({ file, line, detail, text }) => `${file}, line ${line}: ${short(text)}${detail && `  (${detail})`}`,
    ),
  ]
  return [
    `  ${level === 'warning' ? 'Warning' : 'Note'}: ${message}`,
    ...details.slice(0, SHOWN_IN_TEXT).map((line) => `    ${line}`),
    ...fixes.map(({ label, change }) => `    ${label}: ${flagsFor(change)}`),
  ]
}

function asText({ rows, columns }: Pick<Dataset, 'rows' | 'columns'>, outcomes: Outcome[]): string {
  const all = outcomes.flatMap(({ findings }) => findings)
  const warnings = all.filter(({ level }) => level === 'warning').length
  const verdict =
    all.length > 0
      ? `${counted(warnings, 'warning')}, ${counted(all.length - warnings, 'note')}`
      : 'nothing found'
  const sections = outcomes.flatMap(({ name, checked, skipped, findings }) => [
    '',
    name === 'key' ? 'Key' : CHECKS[name],
    ...(findings.length > 0
      ? findings.flatMap(findingLines)
      : [`  ${skipped ? '' : 'Nothing found. '}${checked}`]),
  ])
  return [`${counted(rows.kept, 'row')}, ${counted(columns.length, 'column')}: ${verdict}`, ...sections]
    .map(printable)
    .join('\n')
}

export async function checkCommand(inputs: string[], flags: CheckFlags): Promise<void> {
  const source = await sourceOf(inputs, flags)
  await withWorkspace(async (workspace) => {
    const { dataset, profiles } = await workspace.read(source, readOptionsOf(flags), terminalMeter())
    const subject = new Subject(
      dataset,
      await workspace.stash(),
      (column) => profiles.get(column) ?? workspace.storedProfile(dataset, column),
    )
    const key = flags.key && (await outcomeOf(subject, 'key', await runKeyCheck(subject, flags.key)))
    const outcomes: Outcome[] = []
    for (const name of Object.keys(CHECKS) as CheckName[])
      outcomes.push(await outcomeOf(subject, name, await runCheck(subject, name)))
    if (key) outcomes.push(key)
    printNotices(dataset.notices.filter(({ level }) => level === 'warning'))
    printData(`${flags.json ? await asJson(subject, outcomes) : asText(dataset, outcomes)}\n`)
    reportSetAside(dataset)
  })
}

import { hash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { CheckName, CheckResult } from '../../contract/checks.ts'
import { SluiceError, toFailure } from '../../contract/errors.ts'
import { writeWhole } from '../workspace/durable.ts'
import { checkSchemaDrift } from './drift.ts'
import { checkDuplicateKeys, checkDuplicateRows, checkKey } from './duplicates.ts'
import { checkFlatColumns } from './flat-columns.ts'
import { checkFieldCounts } from './listings.ts'
import { checkMissingMarkers } from './markers.ts'
import { checkOddValues } from './odd-values.ts'
import type { Subject } from './subject.ts'

/** Raise it when a check would answer otherwise, so that stored results are passed over. */
const VERSION = 2

const RUNNERS: Record<CheckName, (subject: Subject) => Promise<CheckResult>> = {
  fieldCounts: checkFieldCounts,
  schemaDrift: checkSchemaDrift,
  missingMarkers: checkMissingMarkers,
  oddValues: checkOddValues,
  flatColumns: checkFlatColumns,
  duplicateKeys: checkDuplicateKeys,
  duplicateRows: checkDuplicateRows,
}

/** Decides when the work of a check starts. A stored result does not wait for that. */
type Turn = (work: () => Promise<CheckResult>) => Promise<CheckResult>
const atOnce: Turn = (work) => work()

async function stored(
  { dataset }: Subject,
  what: unknown,
  compute: () => Promise<CheckResult>,
): Promise<CheckResult> {
  // Findings name columns, which can be renamed within a revision.
  const key = hash('sha256', JSON.stringify([VERSION, what, dataset.columns.map(({ name }) => name)]))
  const path = join(dataset.folder, `check-${key.slice(0, 24)}.json`)
  if (existsSync(path)) return JSON.parse(await readFile(path, 'utf8'))
  const result = await compute()
  result.findings.sort((a, b) => Number(b.level === 'warning') - Number(a.level === 'warning'))
  await writeWhole(path, (partial) => writeFile(partial, JSON.stringify(result))).catch((error) => {
    // The answer stands without room to store it.
    if (toFailure(error).kind !== 'disk') throw error
  })
  return result
}

export function runCheck(subject: Subject, name: CheckName, inTurn = atOnce): Promise<CheckResult> {
  return stored(subject, name, () => inTurn(() => RUNNERS[name](subject)))
}

/** Columns go by `Column.name`. */
export async function runKeyCheck(subject: Subject, names: string[]): Promise<CheckResult> {
  if (names.length === 0) throw new SluiceError('usage', 'A key needs at least one column.')
  const key = [...new Set(names)].map((name) => subject.column(name, 'name'))
  return stored(subject, names, () => checkKey(subject, key))
}

import { SluiceError } from '../../contract/errors.ts'
import type { SourceColumn } from '../../contract/feeds/import.ts'
import { QUOTING } from './quoting.ts'
import { type Selection, selectSql } from './selection.ts'
import type { Session } from './session.ts'

/** Those that are named, or else all. */
export async function describeColumns(
  session: Session,
  selection: Selection,
  names?: string[],
): Promise<SourceColumn[]> {
  const { kind } = session
  const columns = await session.describe(selectSql(kind, names?.map(QUOTING[kind].name) ?? ['*'], selection))
  if (columns.length === 0) throw new SluiceError('usage', 'The source has no columns.')
  const seen = new Set<string>()
  // Most readers of the output take no notice of case.
  const repeated = columns.find(({ name }) => seen.size === seen.add(name.toLowerCase()).size)
  if (!repeated) return columns
  throw new SluiceError('usage', `Two columns have the name ${repeated.name}.`, {
    advice: 'Use a query that gives one of them another name, with AS.',
  })
}

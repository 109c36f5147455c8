import { isNested } from '../../contract/columns.ts'
import { profileOfTally } from '../profile/from-tally.ts'
import type { Tallies } from '../profile/tally.ts'
import type { FileColumn } from './file-columns.ts'
import { factsOf, unevenColumnsNotices, writeFileFacts } from './file-facts.ts'
import { noticesOfColumns } from './findings.ts'
import type { TextIngest, TextTable } from './ingest-text.ts'
import type { Lot } from './lot.ts'
import type { Profiles } from './table.ts'
import { optionNotices, structNotices, type Verdict } from './verdict.ts'

function profilesOf(tallies: Tallies, { columns, totals }: Verdict): Profiles {
  return new Map(
    columns.flatMap(({ key, column: { sourceName, type } }) => {
      const tally = !isNested(type) && tallies.get(key)
      return tally ? [[sourceName, profileOfTally(tally, type, totals.rows.kept)]] : []
    }),
  )
}

/** Describes the table that the lots make, and stores its files' facts. */
export async function outcomeOf(
  { files, folder, options, countValues }: Pick<TextIngest, 'files' | 'folder' | 'options' | 'countValues'>,
  { lots, tallies }: { lots: Lot[]; tallies: Tallies },
  verdict: Verdict,
  added: FileColumn[],
): Promise<TextTable> {
  const { columns, layout, totals } = verdict
  const facts = factsOf(files, lots, columns)
  await writeFileFacts(folder, facts)
  const dotIsDecimal = lots.some((lot) => lot.files.some(({ reading }) => reading?.dotIsDecimal))
  const notices = [
    ...totals.notices,
    ...unevenColumnsNotices(facts),
    ...optionNotices(options, verdict.names),
    ...structNotices(options, verdict),
    ...noticesOfColumns(columns, dotIsDecimal),
  ]
  const table = {
    layout,
    columns: [...columns, ...added].map(({ column }) => column),
    rows: totals.rows,
    setAside: totals.firstSetAside,
    notices,
    inPlace: null,
  }
  return { table, profiles: countValues ? profilesOf(tallies, verdict) : new Map() }
}

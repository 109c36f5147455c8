import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { CheckResult, Finding, ListedRow, Listing, Paged, Paging } from '../../contract/checks.ts'
import { LIMITS } from '../../contract/limits.ts'
import { sumOf } from '../../contract/lists.ts'
import { MAX_LISTED_PADDED, PADDED_FILE, REJECTS_FILE, REPLACED_FILE } from '../ingest/table.ts'
import { between, cut, quotePath, ROW } from '../query/sql.ts'
import type { Stashed } from '../query/stash.ts'
import { counted, formatCount } from '../text/words.ts'
import { filesOf, type PlacedFile } from './files.ts'
import type { Subject } from './subject.ts'
import { agreeing } from './wording.ts'

const FILES: Record<Listing, string> = {
  'set-aside': REJECTS_FILE,
  short: PADDED_FILE,
  replaced: REPLACED_FILE,
}
const SHOWN_CHARACTERS = 2000
/** Room for a record of the greatest size, with its file's name and a reason. */
const LONGEST_LINE = LIMITS.recordBytes + 2 ** 20

/** Every listing has four fields. In that of short rows, `detail` is the row's number in its file. */
async function listingTable(subject: Subject, listing: Listing): Promise<Stashed | undefined> {
  const path = join(subject.dataset.folder, FILES[listing])
  if (!existsSync(path)) return undefined
  const bytes = Math.min(statSync(path).size + 1024, LONGEST_LINE)
  return subject.stashed(`
    SELECT file, line, detail, ${cut('text', SHOWN_CHARACTERS)} AS text
    FROM read_csv(${quotePath(path)}, auto_detect = false, header = true, delim = ',', quote = '"', escape = '"',
      new_line = '\\n', allow_quoted_nulls = false, hive_partitioning = false, parallel = false,
      max_line_size = ${bytes}, buffer_size = ${bytes},
      columns = {file: 'VARCHAR', line: 'BIGINT', detail: 'VARCHAR', text: 'VARCHAR'})`)
}

export async function listedRows(
  subject: Subject,
  listing: Listing,
  { offset, limit }: Paging,
): Promise<Paged<ListedRow>> {
  const table = await listingTable(subject, listing)
  if (!table) return { items: [], total: 0 }
  const rows = await subject.rows(`SELECT * FROM ${table.from} WHERE ${between(offset, limit)}`)
  const items = rows.map(([file, line, detail, text]) => ({
    file: String(file),
    line: Number(line),
    detail: listing === 'short' ? '' : String(detail),
    text: String(text ?? ''),
  }))
  return { items, total: table.rowCount }
}

/** The positions in the table of the short rows that are listed. */
export async function shortPositions(subject: Subject): Promise<string> {
  const listing = await listingTable(subject, 'short')
  if (!listing) return 'SELECT NULL::BIGINT'
  const { from } = await subject.stashedAs('short positions', async (asTable) => {
    // The listing is in file order. Going by that, and not by name, tells files of one name apart.
    let listed = 0
    const lines = (await filesOf(subject.dataset)).files
      .filter(({ padded }) => padded > 0)
      .map(({ padded, start }) => {
        const first = listed
        listed += Math.min(padded, MAX_LISTED_PADDED)
        return `${first},${start}\n`
      })
    const starts = await asTable("first_entry: 'BIGINT', start: 'BIGINT'", lines.join(''))
    return `SELECT start + detail::BIGINT AS position
      FROM (SELECT ${ROW} AS entry, detail FROM ${listing.from}) ASOF JOIN ${starts} ON entry >= first_entry`
  })
  return `SELECT position FROM ${from}`
}

function inFiles(files: PlacedFile[], part: (file: PlacedFile) => number): string {
  const hit = files.filter((file) => part(file) > 0)
  if (files.length === 1) return ''
  return hit.length === 1
    ? ` in ${hit[0].name}`
    : ` in ${formatCount(hit.length)} of ${counted(files.length, 'file')}`
}

function shortRows({ dataset }: Subject, files: PlacedFile[]): Finding | undefined {
  const count = sumOf(files, ({ padded }) => padded)
  if (count === 0) {
    // A dataset from an earlier release has only the notice.
    const notice = dataset.notices.find(({ message }) => /^Padded [\d,]+ short row/.test(message))
    const message = `${notice?.message} To list them, remove the dataset and open its source again.`
    return notice && { level: 'warning', message, count: Number(notice.message.replace(/\D/g, '')) }
  }
  const unlisted = files.some(({ padded }) => padded > MAX_LISTED_PADDED)
    ? ` The first ${formatCount(MAX_LISTED_PADDED)} of a file are listed and can be opened.`
    : ''
  return {
    level: 'warning',
    message: `${counted(count, 'row')}${inFiles(files, ({ padded }) => padded)} ${agreeing(count, 'has too few fields, and was', 'have too few fields, and were')} padded with missing values.${unlisted}`,
    count,
    rows: { kind: 'short' },
    listing: 'short',
  }
}

export async function checkFieldCounts(subject: Subject): Promise<CheckResult> {
  const { rows, layout } = subject.dataset
  const { files } = await filesOf(subject.dataset)
  const replaced = (await listingTable(subject, 'replaced'))?.rowCount ?? 0
  const findings: (Finding | false | undefined)[] = [
    rows.setAside > 0 && {
      level: 'warning',
      message: `${counted(rows.setAside, 'row')}${inFiles(files, ({ setAside }) => setAside)} ${agreeing(rows.setAside, 'was set aside, and is', 'were set aside, and are')} not in the table.`,
      count: rows.setAside,
      listing: 'set-aside',
    },
    shortRows(subject, files),
    replaced > 0 && {
      level: 'note',
      message: `${counted(replaced, 'value')} did not fit a chosen type, and ${agreeing(replaced, 'was', 'were')} made missing.`,
      count: replaced,
      listing: 'replaced',
    },
  ]
  const found = findings.filter((finding) => !!finding)
  if (layout.format === 'parquet' || layout.format === 'query')
    return {
      checked: `Every row of ${layout.format === 'query' ? 'a query’s result' : 'a Parquet file'} has every column.`,
      skipped: found.length === 0,
      findings: found,
    }
  const faults = layout.format !== 'delimited' ? 'records that do not parse' : 'too few or too many fields'
  return { checked: `Checked ${counted(rows.read, 'row')} for ${faults}.`, findings: found }
}

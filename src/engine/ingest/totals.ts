import type { Notice, RowAccounting, SetAsideRow } from '../../contract/dataset.ts'
import { WHOLE } from '../formats/json/plan.ts'
import { TEXT_FORMATS, type TextFormatName } from '../formats/table.ts'
import { counted } from '../text/words.ts'
import { addRemark, type Remarks, SHOWN_ROWS } from './ledger.ts'
import type { FileRecord, Lot } from './lot.ts'

/** The accounts of all lots, added up. */
export interface Totals {
  rows: RowAccounting
  firstSetAside: SetAsideRow[]
  notices: Notice[]
  /** The path that most elements outside the records had. */
  mostSkipped?: { path: string; count: number }
}

export function rowsOf(files: Pick<FileRecord, 'kept' | 'setAside'>[]): RowAccounting {
  const kept = files.reduce((sum, file) => sum + file.kept, 0)
  const setAside = files.reduce((sum, file) => sum + file.setAside, 0)
  return { read: kept + setAside, kept, setAside }
}

/** What many files have in common is said once. */
export function noticesOfFiles(files: { name: string; notices: Notice[] }[], nameFiles: boolean): Notice[] {
  const all = files.flatMap(({ name, notices }) => notices.map((notice) => ({ name, notice })))
  return [...Map.groupBy(all, ({ notice }) => notice.message).values()].map(
    ([{ name, notice }, ...others]) => {
      const where = others.length > 0 ? `${name} and ${counted(others.length, 'other file')}` : name
      return nameFiles ? { ...notice, message: `${where}: ${notice.message}` } : notice
    },
  )
}

export function totalsOf(lots: Lot[], format: TextFormatName, nameFiles: boolean): Totals {
  const [remarks, replaced]: Remarks[] = [new Map(), new Map()]
  for (const { account } of lots) {
    for (const [kind, { count, examples }] of account.remarks) addRemark(remarks, kind, count, examples)
    for (const [column, { count, examples }] of account.replaced) addRemark(replaced, column, count, examples)
  }
  const remarked = [...remarks].flatMap(([kind, { count, examples }]) => {
    const notice = TEXT_FORMATS[format].describeRemark(kind, count)
    return notice ? { notice: { examples, ...notice }, count } : []
  })
  // Kinds of remark that read the same differ in their examples.
  const alike = Map.groupBy(
    remarked.map(({ notice }) => notice),
    ({ message }) => message,
  )
  const told = [...alike.values()].map((notices) => ({
    ...notices[0],
    examples: notices.flatMap(({ examples }) => examples),
  }))
  const skipped = remarked.flatMap(({ notice: { choices }, count }) => {
    const change = choices?.[0].change
    const path = change?.rowElement ? undefined : change?.recordPath
    return path && path !== WHOLE ? { path, count } : []
  })
  const madeMissing = [...replaced].map(([column, { count, examples }]): Notice => ({
    level: 'warning',
    column,
    message: `Made ${counted(count, 'value')} of ${column} missing, for not fitting the type you chose.`,
    examples,
  }))
  const files = lots.flatMap((lot) => lot.files)
  return {
    rows: rowsOf(files),
    firstSetAside: lots.flatMap(({ account }) => account.firstSetAside).slice(0, SHOWN_ROWS),
    notices: [
      ...noticesOfFiles(
        files.map(({ name, reading }) => ({ name, notices: reading?.notices ?? [] })),
        nameFiles,
      ),
      ...told,
      ...madeMissing,
    ],
    mostSkipped: skipped.sort((a, b) => b.count - a.count)[0],
  }
}

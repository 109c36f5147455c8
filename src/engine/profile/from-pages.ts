import type { Column } from '../../contract/columns.ts'
import type { DataType } from '../../contract/data-type.ts'
import type { ColumnProfile } from '../../contract/view.ts'
import { SeekableFile } from '../bytes/seekable.ts'
import { readFooter } from '../formats/parquet/footer.ts'
import { isDecodable } from '../formats/parquet/misread.ts'
import { decodeParquet, planParquet } from '../formats/parquet/read.ts'
import { parquetOf, type Profiles, type StoredTable } from '../ingest/table.ts'
import { toPlain } from '../vectors/plain-values.ts'
import { profileOfTally } from './from-tally.ts'
import { SHOWN_CHARACTERS } from './summary.ts'

// Setting up a query takes time for each column of the table. So in a wide table, a query for each would take time
// by the square of their number.

/** In a longer table the values outweigh that, and a query counts them faster. */
const MOST_ROWS = 200_000

function isCountable(stored: DataType, { type }: Column): boolean {
  if (stored.kind === 'timestamp') return stored.unit === (type.nanoseconds ? 'ns' : 'us')
  if (stored.kind === 'float') return stored.bits === 64
  return stored.kind === type.kind && ['boolean', 'integer', 'decimal', 'date', 'text'].includes(type.kind)
}

/** Undefined for a value that only a query counts exactly. */
function keyOf(value: unknown): number | string | undefined {
  if (typeof value === 'string') return value.length <= SHOWN_CHARACTERS ? value : undefined
  return typeof value !== 'bigint' || Number.isSafeInteger(Number(value)) ? Number(value) : undefined
}

/** The profiles that `known` lacks, as far as they are quicker to count from the pages of a wide table. */
export function profilesFromPages(table: StoredTable, known: Profiles): Profiles {
  const profiles: Profiles = new Map()
  const { columns, rows } = table
  if (rows.kept > MOST_ROWS || table.onCluster) return profiles
  using file = new SeekableFile(parquetOf(table), parquetOf(table))
  const footer = readFooter(file)
  if (!isDecodable(footer)) return profiles
  const { plan, slices } = planParquet(footer, 'us')

  function profileAt(place: number): ColumnProfile | undefined {
    const tally = new Map<number | string, number>()
    for (const { slice } of slices) {
      const [batch] = decodeParquet(file, [plan[place]], slice)
      for (const value of toPlain(plan[place].type, batch.columns[0])) {
        if (value === null) continue
        const key = keyOf(value)
        if (key === undefined) return undefined
        tally.set(key, (tally.get(key) ?? 0) + 1)
      }
    }
    return profileOfTally(tally, columns[place].type, rows.kept)
  }

  for (const [place, column] of columns.entries()) {
    const profile = !known.has(column.sourceName) && isCountable(plan[place].type, column) && profileAt(place)
    if (profile) profiles.set(column.sourceName, profile)
  }
  return profiles
}

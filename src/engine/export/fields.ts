import type { Field } from '../../contract/data-type.ts'
import { SeekableFile } from '../bytes/seekable.ts'
import { readFooter } from '../formats/parquet/footer.ts'
import { planParquet } from '../formats/parquet/read.ts'
import { parquetOf, type StoredTable } from '../ingest/table.ts'

/** A table's columns with their whole types, under the names that the window shows. */
export function fieldsOfTable(table: StoredTable): Field[] {
  using file = new SeekableFile(parquetOf(table), parquetOf(table))
  const { fields } = planParquet({ ...readFooter(file), row_groups: [] }, 'us')
  return fields.map(({ type }, place) => ({ name: table.columns[place].name, type }))
}

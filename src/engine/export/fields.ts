import { childrenOf, type Field } from '../../contract/data-type.ts'
import { SeekableFile } from '../bytes/seekable.ts'
import { readFooter } from '../formats/parquet/footer.ts'
import { isDecodable } from '../formats/parquet/misread.ts'
import { planParquet } from '../formats/parquet/read.ts'
import { annotationOf, type Node } from '../formats/parquet/read-schema.ts'
import { parquetOf, schemaParquetOf, type StoredTable } from '../ingest/table.ts'

/** A type that only DuckDB knows, such as a variant or an interval, is given as the text that other formats get. */
export type TableField = Field & { isForeign?: true }

function elementsOf({ element, children }: Node): Node['element'][] {
  return [element, ...children.flatMap(elementsOf)]
}

/** A table's columns with their whole types, under the names that the window shows. */
export function fieldsOfTable(table: StoredTable): TableField[] {
  using file = new SeekableFile(schemaParquetOf(table), schemaParquetOf(table))
  const footer = { ...readFooter(file), row_groups: [] }
  return planParquet(footer, 'us').plan.map((node, place) => {
    const { name } = table.columns[place]
    const isKnown = isDecodable({ ...footer, schema: elementsOf(node) })
    return isKnown ? { name, type: node.type } : { name, type: { kind: 'text' }, isForeign: true }
  })
}

/** Whether the columns are all numbers, dates, text and the like, with no JSON or foreign type in the table. */
export function arePlain(table: StoredTable, fields: Field[]): boolean {
  if (
    fields.some(({ type }) => childrenOf(type).length > 0 || type.kind === 'binary' || type.kind === 'time')
  )
    return false
  using file = new SeekableFile(parquetOf(table), parquetOf(table))
  const footer = readFooter(file)
  return isDecodable(footer) && !footer.schema.some((element) => annotationOf(element) === 'JSON')
}

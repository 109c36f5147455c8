import { type DuckDBDataChunk, type DuckDBType, DuckDBTypeId as Id } from '@duckdb/node-api'
import duckdb, { type Vector } from '@duckdb/node-bindings'
import { unwrapped } from './clickhouse-types.ts'

// ClickHouse's RowBinary, copied from DuckDB's memory. Its text formats would round floats.

const WIDTHS = new Map<Id, number>([
  ...[Id.BOOLEAN, Id.TINYINT, Id.UTINYINT].map((id): [Id, number] => [id, 1]),
  ...[Id.SMALLINT, Id.USMALLINT].map((id): [Id, number] => [id, 2]),
  ...[Id.INTEGER, Id.UINTEGER, Id.FLOAT].map((id): [Id, number] => [id, 4]),
  ...[Id.BIGINT, Id.UBIGINT, Id.DOUBLE].map((id): [Id, number] => [id, 8]),
])
/** Of a text's or a list's entry. A text this short lies within its entry, after its length. */
const ENTRY_BYTES = 16
const INLINE_BYTES = 12
/** The most that a value takes beside a long text's bytes and a list's items. */
const CELL_BYTES = 1 + ENTRY_BYTES

interface Column {
  /** 0 for a text or a list. */
  width: number
  data: DataView
  /** A bit for each row, unless all have a value. */
  validity: Uint8Array | null
  isNullable: boolean
  item: Column | null
}

function columnOf(vector: Vector, count: number, type: DuckDBType, declared: string): Column {
  const { isNullable, item } = unwrapped(declared)
  const width =
    type.typeId === Id.DECIMAL
      ? type.width <= 9
        ? 4
        : type.width <= 18
          ? 8
          : 16
      : (WIDTHS.get(type.typeId) ?? 0)
  const bytes = count > 0 ? duckdb.vector_get_data(vector, count * (width || ENTRY_BYTES)) : new Uint8Array()
  return {
    width,
    data: new DataView(bytes.buffer, bytes.byteOffset, bytes.length),
    validity: count > 0 ? duckdb.vector_get_validity(vector, 8 * Math.ceil(count / 64)) : null,
    isNullable,
    item:
      type.typeId === Id.LIST
        ? columnOf(
            duckdb.list_vector_get_child(vector),
            duckdb.list_vector_get_size(vector),
            type.valueType,
            item!,
          )
        : null,
  }
}

export class RowBinary {
  private bytes = Buffer.allocUnsafeSlow(1 << 20)
  private view = new DataView(this.bytes.buffer)
  private end = 0

  /** `declared` has ClickHouse's type for each column. */
  encode(chunk: DuckDBDataChunk, declared: string[]): Buffer {
    const { rowCount } = chunk
    const columns = declared.map((type, place) =>
      columnOf(
        duckdb.data_chunk_get_vector(chunk.chunk, place),
        rowCount,
        chunk.getColumnVector(place).type,
        type,
      ),
    )
    this.end = 0
    for (let row = 0; row < rowCount; row++)
      for (let place = 0; place < columns.length; place++) this.cell(columns[place], row)
    return Buffer.from(this.bytes.subarray(0, this.end))
  }

  private grow(more: number): void {
    const bytes = Buffer.allocUnsafeSlow(2 * this.bytes.length + more)
    bytes.set(this.bytes)
    this.bytes = bytes
    this.view = new DataView(bytes.buffer)
  }

  private length(count: number): void {
    for (; count > 127; count >>>= 7) this.bytes[this.end++] = count | 128
    this.bytes[this.end++] = count
  }

  private cell(column: Column, row: number): void {
    if (this.end + CELL_BYTES > this.bytes.length) this.grow(0)
    const { width, data, validity } = column
    if (validity !== null && (validity[row >> 3] & (1 << (row & 7))) === 0) {
      if (!column.isNullable) throw new Error('a value has gone missing since the rows were checked')
      this.bytes[this.end++] = 1
      return
    }
    if (column.isNullable) this.bytes[this.end++] = 0
    if (width === 0) return this.longCell(column, row * ENTRY_BYTES)
    const { view, end } = this
    if (width === 1) view.setUint8(end, data.getUint8(row))
    else if (width === 2) view.setUint16(end, data.getUint16(2 * row, true), true)
    else
      for (let at = 0; at < width; at += 4)
        view.setInt32(end + at, data.getInt32(width * row + at, true), true)
    this.end += width
  }

  private longCell({ data, item }: Column, entry: number): void {
    if (item) {
      const first = data.getUint32(entry, true)
      const count = data.getUint32(entry + 8, true)
      this.length(count)
      for (let row = first; row < first + count; row++) this.cell(item, row)
      return
    }
    const count = data.getUint32(entry, true)
    this.length(count)
    if (count <= INLINE_BYTES) {
      for (let at = 0; at < count; at += 4)
        this.view.setInt32(this.end + at, data.getInt32(entry + 4 + at, true), true)
    } else {
      if (this.end + count > this.bytes.length) this.grow(count)
      this.bytes.set(
        duckdb.get_data_from_pointer(data.buffer as ArrayBuffer, data.byteOffset + entry + 8, count),
        this.end,
      )
    }
    this.end += count
  }
}

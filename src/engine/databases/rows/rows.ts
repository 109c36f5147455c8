import { Sink } from '../../text/sink.ts'

/**
 * Rows as PostgreSQL's binary COPY lays them out, which the other databases' are brought into too. A row is 7 bytes
 * that are passed over, and then its cells. A cell is its length in four bytes, big-endian, and then that many bytes;
 * a missing one has the length -1. The values are in PostgreSQL's binary form, or else spelled as text.
 */
export interface Rows {
  bytes: Uint8Array
  count: number
}

export const ROW_HEAD_BYTES = 7
/** A list's cell starts with its dimensions, two words that we pass over, its length, and its first index. */
export const LIST_HEAD_BYTES = 20
const PIECE_BYTES = 256 << 10

export class RowWriter extends Sink {
  count = 0

  get isFull(): boolean {
    return this.length >= PIECE_BYTES
  }

  startRow(): void {
    this.reserve(ROW_HEAD_BYTES)
    this.length += ROW_HEAD_BYTES
    this.count++
  }

  putWord(word: number): void {
    this.reserve(4)
    this.view.setInt32(this.length, word)
    this.length += 4
  }

  /** Gives what `endCell` needs. */
  startCell(): number {
    this.putWord(0)
    return this.length
  }

  endCell(start: number): void {
    this.view.setInt32(start - 4, this.length - start)
  }

  putValue(value: unknown): void {
    if (value === null) return this.putWord(-1)
    const start = this.startCell()
    if (value instanceof Uint8Array) this.append(value)
    else {
      const text = Object.is(value, -0) ? '-0' : String(value)
      this.reserve(3 * text.length)
      this.length += this.bytes.write(text, this.length)
    }
    this.endCell(start)
  }

  putRow(values: unknown[]): void {
    this.startRow()
    for (const value of values) this.putValue(value)
  }

  /** Valid until the next write. */
  take(): Rows {
    const rows = { bytes: this.written(), count: this.count }
    this.length = this.count = 0
    return rows
  }
}

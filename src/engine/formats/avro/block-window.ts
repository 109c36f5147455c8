import { SluiceError } from '../../../contract/errors.ts'
import { LIMITS } from '../../../contract/limits.ts'
import { CUT_SHORT } from '../../bytes/faults.ts'
import { openFile } from '../../bytes/file.ts'
import type { SeekableFile } from '../../bytes/seekable.ts'
import type { ByteStream } from '../../bytes/stream.ts'
import { unpacking } from '../../bytes/unpack-stream.ts'
import { type AvroCodec, streamCodecOf, unpack } from './codecs.ts'
import { type Block, blockData, SYNC_BYTES } from './container.ts'
import { Cursor } from './cursor.ts'
import type { Rows } from './rows.ts'

/** Blocks are usually some kilobytes, but a few writers put a whole table in one. */
const WINDOW_BYTES = 4 << 20

/** A block's rows: all of a small block, and a moving part of a large one. */
export class BlockWindow {
  private input: Cursor
  /** Null once the window reaches the end of the block. */
  private rest: ByteStream | null
  /** Rows are then read one at a time, to find the last whole one. */
  private isNearEnd = false

  private constructor(bytes: Uint8Array, rest: ByteStream | null) {
    this.input = new Cursor(bytes)
    this.rest = rest
  }

  static async open(file: SeekableFile, block: Block, codec: AvroCodec, rows: Rows): Promise<BlockWindow> {
    const size = block.end - SYNC_BYTES - block.dataStart
    // Snappy's bare blocks unpack only whole.
    if (size <= WINDOW_BYTES || codec === 'snappy' || rows.areEmpty) {
      const whole = new BlockWindow(await unpack(codec, blockData(file, block), file.name), null)
      whole.input.expect(block.rows, rows.areEmpty)
      return whole
    }
    const packed = await openFile(file.path, { start: block.dataStart, size })
    return new BlockWindow(
      new Uint8Array(),
      codec === 'null' ? packed : unpacking(streamCodecOf(codec), packed, file.name),
    )
  }

  /** Like `Rows.read`, but gives 0 where the window has to slide first. */
  read(rows: Rows, most: number): number {
    const { input } = this
    if (!this.rest) return rows.read(input, most)
    const [{ at }, goBack] = [input, rows.mark()]
    try {
      return rows.read(input, this.isNearEnd ? 1 : most)
    } catch (error) {
      // A value that the window cuts in two can seem wrong in any way.
      if (!this.isNearEnd || input.bytes.length - at < LIMITS.recordBytes) {
        goBack()
        input.at = at
        this.isNearEnd = !this.isNearEnd
        return this.isNearEnd ? this.read(rows, most) : 0
      }
      if ((error as Error).message !== CUT_SHORT) throw error
      throw new SluiceError('limit', `A row is past the limit of ${LIMITS.recordBytes >> 20} MB.`)
    }
  }

  async slide(): Promise<void> {
    const kept = this.input.bytes.subarray(this.input.at)
    const bytes = Buffer.allocUnsafeSlow(Math.min(LIMITS.recordBytes, WINDOW_BYTES + 2 * kept.length))
    const length = kept.copy(bytes) + (await this.rest!.read(bytes.subarray(kept.length)))
    this.input = new Cursor(bytes.subarray(0, length))
    if (length < bytes.length) await this.close()
  }

  /** After the last row. */
  async checkEnd(): Promise<void> {
    if (this.rest) await this.slide()
    if (this.input.at < this.input.bytes.length) throw new Error('it holds more than its rows')
  }

  async close(): Promise<void> {
    await this.rest?.close()
    this.rest = null
  }
}

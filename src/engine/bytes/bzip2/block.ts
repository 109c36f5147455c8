// The stages keep their memory in module constants, and each hot function copies those it needs to locals before
// its loop. Only then does V8 build their addresses and lengths into the code, which is worth a third of the time.
import { blockCrc } from './crc.ts'
import { CRC_BITS, MAGIC_BITS, PADDING, bitsAt } from './format.ts'
import { decodeSymbols, NO_END } from './huffman.ts'
import { undoMoveToFront } from './move-to-front.ts'
import { undoRandomising } from './randomised.ts'
import { blockText, expandRuns } from './runs.ts'
import { unsort } from './unsort.ts'

export interface BlockTask {
  /** Shared memory, ending in `PADDING` bytes that are not input. */
  input: Uint8Array
  /** Where the block's magic starts. */
  bit: number
  /** Shared memory of `SLICE_BYTES`. */
  output: Uint8Array
}

export interface Block {
  endBit: number
  crc: number
  length: number
  /** If not, the block was too large for the output, which holds it with its runs still packed. */
  expanded: boolean
}

/** A fault is no error yet, since the magic may have been a chance pattern inside another block. */
export type BlockOutcome = Block | { fault: string }

/** The byte values that occur: a map of 16 ranges, then a map for each range in use. */
function readByteValues(input: DataView, start: number): { byteValues: number[]; bit: number } {
  const byteValues = []
  let bit = start + 16
  for (let range = 0; range < 16; range++) {
    if (!bitsAt(input, start + range, 1)) continue
    for (let low = 0; low < 16; low++) if (bitsAt(input, bit++, 1)) byteValues.push(range * 16 + low)
  }
  if (byteValues.length === 0) throw new Error('a block uses no byte values')
  return { byteValues, bit }
}

function decode({ input: bytes, bit: start, output }: BlockTask): Block {
  const input = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  const header = start + MAGIC_BITS + CRC_BITS
  const origin = bitsAt(input, header + 1, 24)
  const { byteValues, bit } = readByteValues(input, header + 25)
  const { count, endBit } = decodeSymbols(input, bit, byteValues.length)
  if (endBit > (bytes.length - PADDING) * 8) throw new Error(NO_END)
  const rows = undoMoveToFront(byteValues, count)
  if (origin >= rows) throw new Error('a block starts outside itself')
  unsort(rows, origin, blockText)
  if (bitsAt(input, header, 1)) undoRandomising(blockText, rows)

  let slice = expandRuns(0, rows)
  const expanded = slice.next === rows
  let crc = blockCrc(slice.bytes, 0)
  while (slice.next < rows) {
    slice = expandRuns(slice.next, rows)
    crc = blockCrc(slice.bytes, crc)
  }
  if (crc !== bitsAt(input, start + MAGIC_BITS, CRC_BITS)) throw new Error('a block fails its checksum')
  const result = expanded ? slice.bytes : blockText.subarray(0, rows)
  output.set(result)
  return { endBit, crc, length: result.length, expanded }
}

export function decodeBzip2Block(task: BlockTask): BlockOutcome {
  try {
    return decode(task)
  } catch (error) {
    // The hot loops leave it to the DataView to notice the end of the input.
    return { fault: error instanceof RangeError ? NO_END : (error as Error).message }
  }
}

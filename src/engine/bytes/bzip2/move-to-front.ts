import { MAX_BLOCK } from './format.ts'
import { ESCAPE, decodedSymbols } from './huffman.ts'

/** Short calls get V8 to optimise the function as a whole, early, rather than its running loop. */
const SYMBOLS_PER_CALL = 512
/** Symbols 0 and 1 are digits of a run of the front byte. From 2, a symbol is one more than a place in the list. */
const FIRST_FAR_SYMBOL = 17
const TOO_LONG = 'a block is too long'

/**
 * The block's last column: for each row, its byte, under the number of earlier rows with that byte. Counting
 * here saves the inverse transform a pass of scattered writes. Rows are checked once a call, hence the spare room.
 */
export const lastColumn = new Int32Array(MAX_BLOCK + 4 * (SYMBOLS_PER_CALL + 2))
/** For each byte, its next entry in the column. In the end, that holds how often it appears. */
export const nextEntries = new Int32Array(256)

const listBytes = new Uint8Array(256)
/** For each near symbol, a mask of the bytes that move in one word of the list. */
const movingIn = (word: number): Int32Array =>
  Int32Array.from(
    { length: FIRST_FAR_SYMBOL },
    (_, symbol) => 256 ** Math.min(4, Math.max(symbol - 4 * word, 0)) - 1,
  )

const memory = {
  symbols: decodedSymbols,
  column: lastColumn,
  entries: nextEntries,
  list: listBytes,
  listWords: new Int32Array(listBytes.buffer),
  moving0: movingIn(0).fill(255, 0, 1),
  moving1: movingIn(1),
  moving2: movingIn(2),
  moving3: movingIn(3),
}
const at = { symbol: 0, row: 0, digit: 0 }

/**
 * Whether a symbol is a run, and how far it reaches, cannot be predicted. So every near symbol takes the same
 * steps without a branch: a run's digit moves the front byte to the front, and a plain symbol is a run of one.
 */
function decodeSome(stop: number): void {
  const { symbols, column, entries, list, listWords, moving0, moving1, moving2, moving3 } = memory
  const end = stop | 0
  let row = at.row | 0
  let digit = at.digit | 0
  let index = at.symbol | 0
  for (; index < end; index++) {
    const symbol = symbols[index]
    if (symbol >= FIRST_FAR_SYMBOL) {
      const escaped = (ESCAPE - 1 - symbol) >> 31
      const place = (symbol - 1 + (symbols[index + 1] & escaped)) & 255
      index = (index - escaped) | 0
      const byte = list[place]
      const last = place >> 2
      let carry = byte
      for (let word = 0; word < last; word++) {
        const old = listWords[word]
        listWords[word] = (old << 8) | carry
        carry = old >>> 24
      }
      const old = listWords[last]
      listWords[last] = old ^ ((old ^ ((old << 8) | carry)) & moving0[(place & 3) + 1])
      const entry = entries[byte]
      entries[byte] = entry + 256
      column[row] = entry
      row = (row + 1) | 0
      digit = 0
      continue
    }
    const isRun = (symbol - 2) >> 31
    const byte = list[(symbol - 1) & ~isRun]
    const a = listWords[0]
    const b = listWords[1]
    const c = listWords[2]
    const d = listWords[3]
    listWords[3] = d ^ ((d ^ ((d << 8) | (c >>> 24))) & moving3[symbol])
    listWords[2] = c ^ ((c ^ ((c << 8) | (b >>> 24))) & moving2[symbol])
    listWords[1] = b ^ ((b ^ ((b << 8) | (a >>> 24))) & moving1[symbol])
    listWords[0] = (a ^ ((a ^ (a << 8)) & moving0[symbol])) | byte
    const lengthBits = (digit + symbol) & isRun
    const length = 1 << lengthBits
    digit = (digit + 1) & isRun
    const entry = entries[byte]
    entries[byte] = entry + (length << 8)
    column[row] = entry
    column[(row + 1) | 0] = entry + 256
    column[(row + 2) | 0] = entry + 512
    column[(row + 3) | 0] = entry + 768
    if (lengthBits > 2) {
      if (row + length > MAX_BLOCK) throw new Error(TOO_LONG)
      for (let step = 4; step < length; step += 4) {
        const more = (entry + (step << 8)) | 0
        const to = (row + step) | 0
        column[to] = more
        column[(to + 1) | 0] = more + 256
        column[(to + 2) | 0] = more + 512
        column[(to + 3) | 0] = more + 768
      }
    }
    row = (row + length) | 0
  }
  at.symbol = index
  at.row = row
  at.digit = digit
}

/** Turns `count` symbols into `lastColumn` and `nextEntries`, and gives the number of rows. */
export function undoMoveToFront(byteValues: number[], count: number): number {
  listBytes.set(byteValues)
  for (let byte = 0; byte < 256; byte++) nextEntries[byte] = byte
  at.symbol = at.row = at.digit = 0
  while (at.symbol < count) {
    decodeSome(Math.min(at.symbol + SYMBOLS_PER_CALL, count))
    if (at.row > MAX_BLOCK) throw new Error(TOO_LONG)
  }
  return at.row
}

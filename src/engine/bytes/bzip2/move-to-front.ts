import { MAX_BLOCK } from './format.ts'
import { ESCAPE, symbols as decodedSymbols } from './huffman.ts'

const SYMBOLS_PER_CALL = 4096
/** Symbols 0 and 1 are digits of a run of the front byte. From 2, a symbol is one more than a place in the list. */
const FIRST_FAR_SYMBOL = 17

/**
 * The block's last column: for each row, its byte, under the number of earlier rows with that byte.
 * Counting here saves the inverse transform a pass of scattered writes.
 */
const column = new Int32Array(MAX_BLOCK + 16)
/** How often each byte has appeared, times 256, plus the byte: its next entry in `column`. */
const nextEntry = new Int32Array(256)
// V8 treats a module's own constants as constants, but loads imported and exported ones at each use.
const symbols = decodedSymbols
export const lastColumn = column
export const byteTallies = nextEntry

const list = new Uint8Array(256)
const listWords = new Int32Array(list.buffer)
/** For each near symbol, the bytes that move in each of the first four words of the list. */
const moving = Int32Array.from({ length: 32 * 4 }, (_, index) => {
  const bytes = Math.max(index >> 2, 1) - 4 * (index & 3)
  return bytes >= 4 ? -1 : bytes <= 0 ? 0 : (1 << (8 * bytes)) - 1
})

const at = { symbol: 0, row: 0, digit: 0 }

/**
 * Whether a symbol is a run, and how far it reaches, cannot be predicted. So every near symbol takes the same
 * steps without a branch: a run's digit moves the front byte to the front, and a plain symbol is a run of one.
 */
function decodeSome(end: number): void {
  let row = at.row | 0
  let digit = at.digit | 0
  let index = at.symbol | 0
  for (; index < end; index++) {
    let symbol = symbols[index]
    if (symbol >= FIRST_FAR_SYMBOL) {
      if (symbol === ESCAPE) symbol += symbols[++index]
      const place = (symbol - 1) & 255
      const byte = list[place]
      let carry = byte
      const last = place >> 2
      for (let word = 0; word < last; word++) {
        const old = listWords[word]
        listWords[word] = (old << 8) | carry
        carry = old >>> 24
      }
      const old = listWords[last]
      listWords[last] = old ^ ((old ^ ((old << 8) | carry)) & moving[((place & 3) + 1) << 2])
      const entry = nextEntry[byte]
      nextEntry[byte] = entry + 256
      column[row] = entry
      row = (row + 1) | 0
      digit = 0
      continue
    }
    const isRun = (symbol - 2) >> 31
    const byte = list[(symbol - 1) & ~isRun & 15]
    const masks = (symbol & 31) << 2
    const a = listWords[0]
    const b = listWords[1]
    const c = listWords[2]
    const d = listWords[3]
    listWords[0] = (a ^ ((a ^ (a << 8)) & moving[masks])) | byte
    listWords[1] = b ^ ((b ^ ((b << 8) | (a >>> 24))) & moving[masks | 1])
    listWords[2] = c ^ ((c ^ ((c << 8) | (b >>> 24))) & moving[masks | 2])
    listWords[3] = d ^ ((d ^ ((d << 8) | (c >>> 24))) & moving[masks | 3])
    const length = 1 << ((digit + symbol) & isRun)
    digit = (digit + 1) & isRun
    const entry = nextEntry[byte]
    nextEntry[byte] = entry + (length << 8)
    if (row > MAX_BLOCK) break
    column[row] = entry
    column[(row + 1) | 0] = entry + 256
    column[(row + 2) | 0] = entry + 512
    column[(row + 3) | 0] = entry + 768
    if (length > 4) {
      if (row + length > MAX_BLOCK) throw new Error('a block is too long')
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

/** Turns `count` symbols into `lastColumn` and `byteTallies`, and gives the number of rows. */
export function undoMoveToFront(byteValues: number[], count: number): number {
  list.set(byteValues)
  for (let byte = 0; byte < 256; byte++) nextEntry[byte] = byte
  at.symbol = at.row = at.digit = 0
  while (at.symbol < count) {
    decodeSome(Math.min(at.symbol + SYMBOLS_PER_CALL, count))
    if (at.row > MAX_BLOCK) throw new Error('a block is too long')
  }
  return at.row
}

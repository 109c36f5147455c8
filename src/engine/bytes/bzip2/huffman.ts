import { MAX_BLOCK, bitsAt } from './format.ts'

const MAX_TABLES = 6
const MAX_CODE_BITS = 20
const GROUP_SYMBOLS = 50
const LOOKUP_BITS = 11
const LOOKUP_SIZE = 1 << LOOKUP_BITS
/** Room for each table's 258 symbols. */
const ALPHABET_BITS = 9
/** Room for each table's code lengths. */
const LENGTH_BITS = 5
/** Short calls let V8 swap in optimised code within the first block. */
const GROUPS_PER_CALL = 16

export const NO_END = 'a block has no end'

/** Symbols are stored as bytes. The two that do not fit are this byte, then the amount to add. */
export const ESCAPE = 255

const selectors = new Uint8Array(1 << 15)
const codeLengths = new Uint8Array(MAX_TABLES << ALPHABET_BITS)
/** By the next bits: `symbol << 5 | length`, or 0 where the code is longer. */
const oneSymbol = new Uint16Array(MAX_TABLES << LOOKUP_BITS)
/** By the next bits: up to three symbols as bytes, above `count << 5 | length`, or 0 for the slow way. */
const manySymbols = new Int32Array(MAX_TABLES << LOOKUP_BITS)
/** For each length: the first code that is too large for it, and what turns a code into a place in `byCode`. */
const codeLimits = new Int32Array(MAX_TABLES << LENGTH_BITS)
const codeOffsets = new Int32Array(MAX_TABLES << LENGTH_BITS)
const byCode = new Uint16Array(MAX_TABLES << ALPHABET_BITS)

/** The decoded symbols of the current block. */
export const decodedSymbols = new Uint8Array(2 * (MAX_BLOCK + GROUP_SYMBOLS * (GROUPS_PER_CALL + 1)))
const memory = {
  symbols: decodedSymbols,
  symbolWords: new DataView(decodedSymbols.buffer),
  lookups: manySymbols,
  lengths: codeLengths,
}

/** The place in the input, and in `decodedSymbols`. */
const at = { bit: 0, symbol: 0 }

function readBits(input: DataView, count: number): number {
  at.bit += count
  return bitsAt(input, at.bit - count, count)
}

/** Which table each group of symbols uses: move-to-front places, in unary. */
function readSelectors(input: DataView, tableCount: number, groupCount: number): void {
  let recent = 0x543210
  for (let group = 0; group < groupCount; group++) {
    const place = Math.clz32(~(input.getInt32(at.bit >>> 3) << (at.bit & 7)))
    if (place >= tableCount) throw new Error('a block selects a code table that it lacks')
    at.bit += place + 1
    const table = (recent >>> (4 * place)) & 15
    const moved = (16 << (4 * place)) - 1
    recent = (recent & ~moved) | ((recent << 4) & moved) | table
    selectors[group] = table
  }
}

function readCodeLengths(input: DataView, table: number, alphabetSize: number): void {
  let length = readBits(input, 5)
  for (let symbol = 0; symbol < alphabetSize;) {
    if (length < 1 || length > MAX_CODE_BITS) throw new Error('a block has an impossible code length')
    if (readBits(input, 1)) length += readBits(input, 1) ? -1 : 1
    else codeLengths[(table << ALPHABET_BITS) + symbol++] = length
  }
}

/** Codes are canonical: they count up, by length and then by symbol. */
function assignCodes(table: number, alphabetSize: number): void {
  const alphabet = table << ALPHABET_BITS
  const lookup = table << LOOKUP_BITS
  oneSymbol.fill(0, lookup, lookup + LOOKUP_SIZE)
  for (let length = 1, code = 0, place = alphabet; length <= MAX_CODE_BITS; length++, code *= 2) {
    codeOffsets[(table << LENGTH_BITS) + length] = place - code
    for (let symbol = 0; symbol < alphabetSize; symbol++) {
      if (codeLengths[alphabet + symbol] !== length) continue
      byCode[place++] = symbol
      // Codes beyond the code space are tolerated, as bzip2 does: no input can reach them.
      if (length <= LOOKUP_BITS && code < 1 << length) {
        const first = lookup + (code << (LOOKUP_BITS - length))
        oneSymbol.fill((symbol << 5) | length, first, first + (LOOKUP_SIZE >> length))
      }
      code++
    }
    codeLimits[(table << LENGTH_BITS) + length] = code
  }
}

/** Codes average three bits or so, so one lookup usually settles several. */
function joinCodes(table: number, firstSlowSymbol: number): void {
  const lookup = table << LOOKUP_BITS
  for (let bits = 0; bits < LOOKUP_SIZE; bits++) {
    let entry = 0
    for (let shift = 8; shift < 32; shift += 8) {
      const used = entry & 31
      const next = oneSymbol[lookup + ((bits << used) & (LOOKUP_SIZE - 1))]
      if (next === 0 || used + (next & 31) > LOOKUP_BITS || next >> 5 >= firstSlowSymbol) break
      entry = (entry + 32 + (next & 31)) | ((next >> 5) << shift)
    }
    manySymbols[lookup + bits] = entry
  }
}

/** Gives `symbol << 5 | length` for the code at the top of `word`. */
function decodeOne(table: number, word: number): number {
  const short = oneSymbol[(table << LOOKUP_BITS) + (word >>> (32 - LOOKUP_BITS))]
  if (short !== 0) return short
  for (let length = LOOKUP_BITS + 1; length <= MAX_CODE_BITS; length++) {
    const code = word >>> (32 - length)
    const slot = (table << LENGTH_BITS) + length
    if (code < codeLimits[slot]) return (byCode[code + codeOffsets[slot]] << 5) | length
  }
  throw new Error('a block holds a code that its table lacks')
}

/** Tells whether the block ended within these groups. */
function decodeGroups(input: DataView, first: number, last: number, endSymbol: number): boolean {
  const { symbols, symbolWords, lookups, lengths } = memory
  let bit = at.bit | 0
  let count = at.symbol | 0
  let ended = false
  for (let group = first; group < last && !ended; group++) {
    const table = selectors[group]
    const lookup = table << LOOKUP_BITS
    let end = (count + GROUP_SYMBOLS) | 0
    while (count < end) {
      // At least 25 bits of the word are input: enough for two lookups, or one code of any length.
      const word = input.getInt32(bit >>> 3) << (bit & 7)
      const entry = lookups[lookup | (word >>> (32 - LOOKUP_BITS))]
      if (entry === 0) {
        const one = decodeOne(table, word)
        const symbol = one >> 5
        bit = (bit + (one & 31)) | 0
        ended = symbol === endSymbol
        const escaped = ((ESCAPE - 1 - symbol) >>> 31) | 0
        symbols[count] = Math.min(symbol, ESCAPE)
        symbols[count + 1] = symbol - ESCAPE
        end = ended ? count : (end + escaped) | 0
        count = Math.min(end, (count + 1 + escaped) | 0)
        continue
      }
      symbolWords.setInt32(count, entry >> 8, true)
      count = (count + ((entry >> 5) & 3)) | 0
      bit = (bit + (entry & 31)) | 0
      if (count >= end) break
      const second = lookups[lookup | ((word << entry) >>> (32 - LOOKUP_BITS))]
      symbolWords.setInt32(count, second >> 8, true)
      count = (count + ((second >> 5) & 3)) | 0
      bit = (bit + (second & 31)) | 0
    }
    // The last lookup may have taken one or two symbols of the next group, which has its own table.
    const alphabet = table << ALPHABET_BITS
    const firstExtra = lengths[alphabet | symbols[end]] & ((end - count) >> 31)
    const secondExtra = lengths[alphabet | symbols[end + 1]] & ((end + 1 - count) >> 31)
    bit = (bit - firstExtra - secondExtra) | 0
    count = end
  }
  at.bit = bit
  at.symbol = count
  return ended
}

/** Reads a block's code tables from `bit`, then fills `decodedSymbols`, leaving out the one that ends the block. */
export function decodeSymbols(
  input: DataView,
  bit: number,
  byteValues: number,
): { count: number; endBit: number } {
  at.bit = bit
  at.symbol = 0
  const endSymbol = byteValues + 1
  const tableCount = readBits(input, 3)
  const groupCount = readBits(input, 15)
  if (tableCount < 2 || tableCount > MAX_TABLES)
    throw new Error('a block has an impossible number of code tables')
  readSelectors(input, tableCount, groupCount)
  for (let table = 0; table < tableCount; table++) {
    readCodeLengths(input, table, endSymbol + 1)
    assignCodes(table, endSymbol + 1)
    joinCodes(table, Math.min(endSymbol, ESCAPE))
  }
  for (let group = 0; group < groupCount && group * GROUP_SYMBOLS <= MAX_BLOCK; group += GROUPS_PER_CALL) {
    const last = Math.min(group + GROUPS_PER_CALL, groupCount)
    if (decodeGroups(input, group, last, endSymbol)) return { count: at.symbol, endBit: at.bit }
  }
  throw new Error(NO_END)
}

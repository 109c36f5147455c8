import { createReadStream, createWriteStream } from 'node:fs'
import { pipeline } from 'node:stream/promises'
import { FORMULA_START } from '../../contract/recipe.ts'

const QUOTE = '"'.charCodeAt(0)
const APOSTROPHE = Buffer.from("'")
/** By a text's first byte. One that starts with an apostrophe gets another, so that dropping the first always undoes it. */
const NEEDS_APOSTROPHE = Array.from(
  { length: 256 },
  (_, byte) => byte === APOSTROPHE[0] || FORMULA_START.test(String.fromCharCode(byte)),
)

/** Every text of a listing is in quotes, and a quote within it is doubled. */
async function* withoutFormulas(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let [isInText, followsQuote, isAtStart] = [false, false, false]
  for await (const chunk of chunks) {
    const pieces = []
    let from = 0
    for (let at = 0; at < chunk.length; at++) {
      if (isAtStart && NEEDS_APOSTROPHE[chunk[at]]) pieces.push(chunk.subarray(from, (from = at)), APOSTROPHE)
      const isQuote = chunk[at] === QUOTE
      if (isQuote) isInText = !isInText
      isAtStart = isQuote && isInText && !followsQuote
      followsQuote = isQuote
    }
    yield Buffer.concat([...pieces, chunk.subarray(from)])
  }
}

/** Copies a listing for people, who open it in a spreadsheet. It holds the very rows that are least to be trusted. */
export const copyListing = (from: string, to: string): Promise<void> =>
  pipeline(createReadStream(from), withoutFormulas, createWriteStream(to))

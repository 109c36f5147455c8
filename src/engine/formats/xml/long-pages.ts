import { LIMITS } from '../../../contract/limits.ts'
import type { Codec } from '../../bytes/codecs/codec.ts'
import { LF } from '../../text/search.ts'

const PIECE_BYTES = 4 << 20
const [PAGE, PAGE_END, REVISION] = ['<page>', '</page>', '<revision>'].map((tag) => Buffer.from(tag))

/**
 * One page of a full history can run to many gigabytes. This ends it every few megabytes and starts it again with the
 * same fields, on the same line, so that chunks can be cut there. MediaWiki escapes all text, so a `<` is always a tag.
 */
export const splitLongPages: Codec = {
  name: 'MediaWiki',
  async *decode(input, decoding) {
    let buffer = Buffer.allocUnsafeSlow(PIECE_BYTES * 2)
    let [held, fields] = [0, Buffer.alloc(0)]
    for (;;) {
      if (held + PIECE_BYTES > buffer.length)
        buffer = Buffer.concat([buffer.subarray(0, held)], buffer.length * 2)
      const count = await input.read(buffer.subarray(held, held + PIECE_BYTES))
      decoding.consumed += count
      const text = buffer.subarray(0, held + count)
      if (count < PIECE_BYTES) return yield text
      const found = text.lastIndexOf(REVISION)
      // Past the limit the scanner refuses it, by its line.
      const cut = found > 0 ? found : text.length > LIMITS.recordBytes ? text.length : 0
      const page = text.lastIndexOf(PAGE, cut)
      if (found > 0 && page >= 0)
        fields = Buffer.from(text.subarray(page, text.indexOf(REVISION, page)).filter((byte) => byte !== LF))
      yield text.subarray(0, cut)
      if (found > 0 && page < 0 && fields.length > 0) yield Buffer.concat([PAGE_END, fields])
      held = text.copy(buffer, 0, cut)
    }
  },
}

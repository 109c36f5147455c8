import type { Unpackers } from '../unpackers.ts'
import { asDamage, atByte, CUT_SHORT } from '../faults.ts'
import { copyInto } from '../reading.ts'
import type { ByteStream, OpenSource } from '../stream.ts'

/** Electron ends the process when a library asks for 2 GB in one piece. */
export const MAX_WINDOW_BYTES = 1920 << 20

export interface Decoding {
  /** The file or member, for messages. */
  readonly name: string
  readonly pool: Unpackers
  /** How many compressed bytes the decoder has got through. It keeps this current, for progress and messages. */
  consumed: number
}

export interface Codec {
  name: string
  /** Each piece stays valid until the next is asked for. A plain `Error` means damaged input. */
  decode(input: ByteStream, decoding: Decoding): AsyncGenerator<Uint8Array>
}

/** Takes a codec off `input`, which the result then owns. */
export function decoded(input: OpenSource, codec: Codec, name: string, pool: Unpackers): OpenSource {
  const decoding: Decoding = { name, pool, consumed: 0 }
  let fetched = 0
  const counted: ByteStream = {
    ...input,
    async read(target) {
      const count = await input.read(target)
      fetched += count
      return count
    },
  }
  const pieces = codec.decode(counted, decoding)
  let piece: Uint8Array = new Uint8Array(0)
  let used = 0
  /** The fractions of the input at which the current piece starts and ends. */
  let [from, to] = [0, 0]
  let failure: Error | undefined

  async function nextPiece(): Promise<boolean> {
    // A generator that has thrown reports a clean end from then on.
    if (failure) throw failure
    try {
      const { done, value } = await pieces.next()
      piece = done ? new Uint8Array(0) : value
      used = 0
      from = to
      to = done ? 1 : Math.max(from, input.fraction() * Math.min(1, decoding.consumed / fetched))
      return !done
    } catch (error) {
      const at = (offset: number): string => `${atByte(offset)} of its ${codec.name} data`
      // A cut is where the input ended, which can be a whole block past what was decoded.
      const isCut = (error as Error).message === CUT_SHORT
      failure = asDamage(error, name, isCut ? at(fetched) : `${at(decoding.consumed)}, or soon after`)
      throw failure
    }
  }

  async function advance(wanted: number, target?: Uint8Array): Promise<number> {
    let passed = 0
    while (passed < wanted && (used < piece.length || (await nextPiece()))) {
      const count = Math.min(wanted - passed, piece.length - used)
      if (target) copyInto(target, passed, piece.subarray(used, used + count))
      used += count
      passed += count
    }
    return passed
  }

  return {
    compression: [...input.compression, codec.name],
    size: null,
    fraction: () => (used === piece.length ? to : from + ((to - from) * used) / piece.length),
    read: (target) => advance(target.length, target),
    skip: async (count) => void (await advance(count)),
    async close() {
      await pieces.return(undefined)
      await input.close()
    },
  }
}

import { peek } from '../bytes/reading.ts'
import type { OpenSource } from '../bytes/stream.ts'

/** Ends a DOS text file. Windows still adds it when `copy` joins files. */
const CONTROL_Z = 0x1a
const TAIL_BYTES = 1 << 18

export function withoutEndMark(stream: OpenSource): OpenSource {
  let rest = stream
  return {
    ...stream,
    async read(target) {
      const count = await rest.read(target)
      if (target[count - 1] !== CONTROL_Z) return count
      const [next, rewound] = await peek(rest, 1)
      rest = rewound
      return count - 1 + next.length
    },
    skip: (count) => rest.skip(count),
  }
}

/** Hands over the stream's last bytes, once it has been read to its end. */
export function withTail(stream: OpenSource, onEnd: (tail: Buffer) => void): OpenSource {
  let tail: Buffer | undefined = Buffer.alloc(0)
  return {
    ...stream,
    async read(target) {
      const count = await stream.read(target)
      if (!tail) return count
      const before = count < TAIL_BYTES ? tail.subarray(count - TAIL_BYTES) : Buffer.alloc(0)
      tail = Buffer.concat([before, target.subarray(Math.max(0, count - TAIL_BYTES), count)])
      if (count < target.length) {
        onEnd(tail)
        tail = undefined
      }
      return count
    },
  }
}

const SLAB_BYTES = 64 << 20

/** Gives memory, whose contents may be left over from earlier use. It starts at a multiple of 8. */
export type Allocate = (length: number) => Buffer

export const allocateFresh: Allocate = (length) => Buffer.allocUnsafeSlow(length)

/** Memory that each batch takes over from the last. Fresh memory costs a page fault for every 512 values. */
export class Recycled {
  private readonly slabs: { buffer: ArrayBufferLike; used: number }[] = []

  /** Takes back all that was given. */
  start(): Allocate {
    for (const slab of this.slabs) slab.used = 0
    return (length) => {
      if (length > SLAB_BYTES) return allocateFresh(length)
      const slab =
        this.slabs.find(({ used }) => used + length <= SLAB_BYTES) ??
        this.slabs[this.slabs.push({ buffer: allocateFresh(SLAB_BYTES).buffer, used: 0 }) - 1]
      const start = slab.used
      slab.used += Math.ceil(length / 8) * 8
      return Buffer.from(slab.buffer, start, length)
    }
  }
}

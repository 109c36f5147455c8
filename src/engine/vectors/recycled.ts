/** Gives memory, whose contents may be left over from earlier use. It starts at a multiple of 8. */
export type Allocate = (length: number) => Buffer

export const allocateFresh: Allocate = (length) => Buffer.allocUnsafeSlow(length)

const MAX_SLAB_BYTES = 64 << 20

/** Memory that each batch takes over from the last. Fresh memory costs a page fault for every 512 values. */
export class Recycled {
  private readonly slabs: { buffer: ArrayBufferLike; used: number }[] = []
  private slabBytes: number

  /** Slabs grow from this size to suit what is asked for. */
  constructor(slabBytes = MAX_SLAB_BYTES) {
    this.slabBytes = slabBytes
  }

  readonly allocate: Allocate = (length) => {
    if (length > MAX_SLAB_BYTES) return allocateFresh(length)
    const slab =
      this.slabs.find(({ buffer, used }) => used + length <= buffer.byteLength) ?? this.addSlab(length)
    const start = slab.used
    slab.used += Math.ceil(length / 8) * 8
    return Buffer.from(slab.buffer, start, length)
  }

  /** Takes back all that was given. */
  start(): Allocate {
    for (const slab of this.slabs) slab.used = 0
    return this.allocate
  }

  /** For one use at a time. */
  readonly anew: Allocate = (length) => this.start()(length)

  private addSlab(length: number): Recycled['slabs'][0] {
    this.slabBytes = Math.min(MAX_SLAB_BYTES, Math.max(this.slabBytes, 2 * length))
    return this.slabs[this.slabs.push({ buffer: allocateFresh(this.slabBytes).buffer, used: 0 }) - 1]
  }
}

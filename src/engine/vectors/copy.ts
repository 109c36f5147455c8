/** A native call costs as much as copying this many bytes by words. */
export const SHORT_COPY = 128

/** Touches nothing outside the two ranges, so neither side needs padding. */
export function copyRange(from: DataView, start: number, length: number, to: DataView, at: number): void {
  if (length < 4) {
    for (let done = 0; done < length; done++) to.setUint8(at + done, from.getUint8(start + done))
  } else if (length <= SHORT_COPY) {
    const last = length - 4
    for (let done = 0; done < last; done += 4) to.setInt32(at + done, from.getInt32(start + done, true), true)
    to.setInt32(at + last, from.getInt32(start + last, true), true)
  } else {
    new Uint8Array(to.buffer, to.byteOffset + at, length).set(
      new Uint8Array(from.buffer, from.byteOffset + start, length),
    )
  }
}

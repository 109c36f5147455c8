/** Hot loops take this many values in a call. V8 has then seen them end before it compiles them, and compiles once. */
export const RUN = 128

export function inRuns(count: number, loop: (from: number, to: number) => void): void {
  for (let from = 0; from < count; from += RUN) loop(from, Math.min(count, from + RUN))
}

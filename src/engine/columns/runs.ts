import { lesser } from '../text/search.ts'

/** Hot loops take this many values in a call. V8 has then seen them end before it compiles them, and compiles once. */
export const RUN = 128

/** `loop` should be no closure: V8 would compile that again and again, and with none of the module's constants. */
export function inRuns<State>(
  count: number,
  loop: (state: State, from: number, to: number) => void,
  state: State,
): void {
  for (let from = 0; from < count; from += RUN) loop(state, from, lesser(from + RUN, count))
}

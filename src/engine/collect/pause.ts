import { setTimeout } from 'node:timers/promises'

/** Ends early, and quietly, on the signal. */
export const pause = (milliseconds: number, signal: AbortSignal): Promise<void> =>
  setTimeout(milliseconds, undefined, { signal }).catch(() => {})

import { PADDING } from '../../text/search.ts'
import { type JsonPlan, MEMBERS, OPENERS } from './plan.ts'
import { COMMA, keyEnd, MALFORMED, skipSpace, UNFINISHED, valueEnd, valueStart } from './tokens.ts'

/** Text that is not what the probe saw would otherwise be walked from each of its commas. */
const MOST_TRIES = 5000

function areMembers({ recordPath }: JsonPlan): boolean {
  return recordPath === MEMBERS || recordPath!.endsWith(`/${MEMBERS}`)
}

/** Brackets in a string can look like nesting past the limit. If they are that, the scan will say so. */
function likelyEnd(view: DataView, at: number, end: number): number {
  try {
    return valueEnd(view, at, end, 0)
  } catch {
    return MALFORMED
  }
}

/** Walks what may be records from `from`. Gives the start of the one that the text ends in, or where they stop, negated. */
function lastOfRun(view: DataView, from: number, end: number, plan: JsonPlan): number {
  const opener = OPENERS[plan.kind]
  for (let start = from; ;) {
    const at = areMembers(plan) ? valueStart(view, keyEnd(view, start, end), end) : start
    if (start === from && opener !== null && at >= 0 && view.getUint8(at) !== opener) return -start
    const after = likelyEnd(view, at, end)
    if (after < 0) return after === UNFINISHED && start > from ? start : -start
    let next = skipSpace(view, after, end)
    if (view.getUint8(next) === COMMA) next = skipSpace(view, next + 1, end)
    if (next >= end) return start
    start = next
  }
}

/** Values that follow each other from well before the end up to it, with nothing closed around them, are the records. */
export function cutJson(bytes: Buffer, plan: JsonPlan): number {
  if (plan.isLines) return bytes.lastIndexOf(plan.lineEnd) + 1 || bytes.length
  const end = bytes.length - PADDING
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  const lead = plan.kind === 'value' || areMembers(plan) ? COMMA : OPENERS[plan.kind]
  let at = bytes.indexOf(lead, Math.max(0, end - plan.reach))
  for (let tries = 0; at >= 0 && at < end && tries < MOST_TRIES; tries++) {
    const last = lastOfRun(view, lead === COMMA ? skipSpace(view, at + 1, end) : at, end, plan)
    if (last > 0) return last
    at = bytes.indexOf(lead, Math.max(-last, at + 1))
  }
  return bytes.length
}

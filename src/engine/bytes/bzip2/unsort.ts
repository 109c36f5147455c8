// The inverse Burrows-Wheeler transform. Each row leads to the row of the byte before it, and each step misses
// the cache. So the chain is cut at evenly spaced rows, several lanes walk the segments at once to overlap
// their misses, and the segments are then put in order.
import { MAX_BLOCK } from './format.ts'
import { lastColumn, nextEntries } from './move-to-front.ts'

const LANES = 12
const SPACING = 2048
const MAX_SEGMENTS = Math.ceil(MAX_BLOCK / SPACING)
/** One lane may have to walk a whole block. The size also spreads the lanes over the cache's sets. */
const LANE_BYTES = 220 * 4096 + 192
/** A row that leads to itself, for lanes with nothing left to do. */
const IDLE_ROW = MAX_BLOCK

const memory = {
  column: lastColumn,
  /** The first row that starts with each byte. */
  firstRow: new Int32Array(256),
  /** Lanes fill their parts of this from the back, in step. */
  walked: new Uint8Array(LANES * LANE_BYTES),
  /** Where each lane stands. At a cut it is negative: `~segment`, for the segment that goes on from there. */
  // V8 cannot fix the address of a small array unless it is given a buffer.
  laneRow: new Int32Array(new ArrayBuffer(4 * LANES)),
}
const laneSegment = new Int32Array(LANES)
const segmentRow = new Int32Array(MAX_SEGMENTS)
const segmentStart = new Int32Array(MAX_SEGMENTS)
const segmentEnd = new Int32Array(MAX_SEGMENTS)
const segmentBefore = new Int32Array(MAX_SEGMENTS)

/** Steps all lanes until one reaches a cut. Written out lane by lane, as a loop takes twice the instructions. */
function walk(start: number): number {
  const { column, firstRow, walked, laneRow } = memory
  let at = start | 0
  let rows
  do {
    at = (at - 1) | 0
    const a = column[laneRow[0]]
    const b = column[laneRow[1]]
    const c = column[laneRow[2]]
    const d = column[laneRow[3]]
    const e = column[laneRow[4]]
    const f = column[laneRow[5]]
    const g = column[laneRow[6]]
    const h = column[laneRow[7]]
    const i = column[laneRow[8]]
    const j = column[laneRow[9]]
    const k = column[laneRow[10]]
    const l = column[laneRow[11]]
    walked[(at + 0 * LANE_BYTES) | 0] = a
    walked[(at + 1 * LANE_BYTES) | 0] = b
    walked[(at + 2 * LANE_BYTES) | 0] = c
    walked[(at + 3 * LANE_BYTES) | 0] = d
    walked[(at + 4 * LANE_BYTES) | 0] = e
    walked[(at + 5 * LANE_BYTES) | 0] = f
    walked[(at + 6 * LANE_BYTES) | 0] = g
    walked[(at + 7 * LANE_BYTES) | 0] = h
    walked[(at + 8 * LANE_BYTES) | 0] = i
    walked[(at + 9 * LANE_BYTES) | 0] = j
    walked[(at + 10 * LANE_BYTES) | 0] = k
    walked[(at + 11 * LANE_BYTES) | 0] = l
    rows = laneRow[0] = (firstRow[a & 255] + (a >> 8)) | 0
    rows |= laneRow[1] = (firstRow[b & 255] + (b >> 8)) | 0
    rows |= laneRow[2] = (firstRow[c & 255] + (c >> 8)) | 0
    rows |= laneRow[3] = (firstRow[d & 255] + (d >> 8)) | 0
    rows |= laneRow[4] = (firstRow[e & 255] + (e >> 8)) | 0
    rows |= laneRow[5] = (firstRow[f & 255] + (f >> 8)) | 0
    rows |= laneRow[6] = (firstRow[g & 255] + (g >> 8)) | 0
    rows |= laneRow[7] = (firstRow[h & 255] + (h >> 8)) | 0
    rows |= laneRow[8] = (firstRow[i & 255] + (i >> 8)) | 0
    rows |= laneRow[9] = (firstRow[j & 255] + (j >> 8)) | 0
    rows |= laneRow[10] = (firstRow[k & 255] + (k >> 8)) | 0
    rows |= laneRow[11] = (firstRow[l & 255] + (l >> 8)) | 0
  } while (rows >= 0)
  return at
}

/** Makes `row` lead to `target`, and gives where it led before. */
function redirect(row: number, target: number): number {
  const { column, firstRow } = memory
  const byte = column[row] & 255
  const before = firstRow[byte] + (column[row] >> 8)
  column[row] = ((target - firstRow[byte]) << 8) | byte
  return before
}

function walkSegments(segments: number): void {
  const { laneRow } = memory
  let started = 0
  let finished = 0
  laneRow.fill(-1)
  for (let at = LANE_BYTES; ; at = walk(at)) {
    for (let lane = 0; lane < LANES; lane++) {
      if (laneRow[lane] >= 0) continue
      const place = lane * LANE_BYTES + at
      if (at < LANE_BYTES) {
        segmentStart[laneSegment[lane]] = place
        segmentBefore[laneSegment[lane]] = ~laneRow[lane]
        if (++finished === segments) return
      }
      laneRow[lane] = started < segments ? segmentRow[started] : IDLE_ROW
      if (started < segments) {
        laneSegment[lane] = started
        segmentEnd[started++] = place
      }
    }
  }
}

/** Writes the block's text to the start of `text`. `origin` is the row that holds the text unrotated. */
export function unsort(rows: number, origin: number, text: Uint8Array): void {
  const { column, firstRow, walked } = memory
  for (let byte = 0, row = 0; byte < 256; byte++) {
    firstRow[byte] = row
    row += nextEntries[byte] >> 8
  }
  let segments = 0
  for (let row = origin % SPACING; row < rows; row += SPACING, segments++) {
    segmentRow[segments] = redirect(row, ~segments)
  }
  redirect(IDLE_ROW, IDLE_ROW)
  walkSegments(segments)

  text[rows - 1] = column[origin]
  // A text that repeats itself exactly has a short chain, which this goes round several times.
  for (
    let end = rows - 1, segment = Math.floor(origin / SPACING);
    end > 0;
    segment = segmentBefore[segment]
  ) {
    const length = Math.min(end, segmentEnd[segment] - segmentStart[segment])
    end -= length
    text.set(walked.subarray(segmentEnd[segment] - length, segmentEnd[segment]), end)
  }
}

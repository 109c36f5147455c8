// The inverse Burrows-Wheeler transform. Each row leads to the row of the byte before it, and each step misses
// the cache. So the chain is cut at evenly spaced rows, several lanes walk the segments at once to overlap
// their misses, and the segments are then put in order.
import { MAX_BLOCK } from './format.ts'
import { byteTallies, lastColumn } from './move-to-front.ts'

const LANES = 16
const SPACING_BITS = 11
const SPACING_MASK = (1 << SPACING_BITS) - 1
const MAX_SEGMENTS = (MAX_BLOCK >> SPACING_BITS) + 1
/** One lane may have to walk a whole block. The size also spreads the lanes over the cache's sets. */
const LANE_BYTES = 220 * 4096 + 192

const column = lastColumn
/** The first row that starts with each byte. */
const firstRow = new Int32Array(256)
/** Lanes fill their parts of this from the back. */
const walked = new Uint8Array(LANES * LANE_BYTES)
const laneRow = new Int32Array(LANES)
const laneEnd = new Int32Array(LANES)
const laneSegment = new Int32Array(LANES)
const segmentStart = new Int32Array(MAX_SEGMENTS)
const segmentEnd = new Int32Array(MAX_SEGMENTS)
const segmentBefore = new Int32Array(MAX_SEGMENTS)

/** Steps all lanes until one of them reaches a cut, and gives the number of steps taken so far. */
function walk(lanes: number, cut: number, stepsSoFar: number): number {
  let steps = stepsSoFar | 0
  let arrived = 0
  do {
    steps = (steps + 1) | 0
    for (let lane = 0; lane < lanes; lane++) {
      const entry = column[laneRow[lane & 15]]
      const row = (firstRow[entry & 255] + (entry >> 8)) | 0
      walked[(laneEnd[lane & 15] - steps) | 0] = entry
      laneRow[lane & 15] = row
      arrived |= ((row & SPACING_MASK) ^ cut) - 1
    }
  } while (arrived >= 0)
  return steps
}

function walkSegments(rows: number, cut: number): void {
  const segments = ((rows - 1 - cut) >> SPACING_BITS) + 1
  let lanes = Math.min(LANES, segments)
  let started = 0
  let steps = 0
  const startSegment = (lane: number): void => {
    laneSegment[lane] = started
    laneRow[lane] = (started << SPACING_BITS) + cut
    segmentEnd[started++] = laneEnd[lane] - steps
  }
  for (let lane = 0; lane < lanes; lane++) {
    laneEnd[lane] = (lane + 1) * LANE_BYTES
    startSegment(lane)
  }
  while (lanes > 0) {
    steps = walk(lanes, cut, steps)
    for (let lane = lanes - 1; lane >= 0; lane--) {
      if ((laneRow[lane] & SPACING_MASK) !== cut) continue
      segmentStart[laneSegment[lane]] = laneEnd[lane] - steps
      segmentBefore[laneSegment[lane]] = laneRow[lane] >> SPACING_BITS
      if (started < segments) {
        startSegment(lane)
      } else {
        lanes--
        laneRow[lane] = laneRow[lanes]
        laneEnd[lane] = laneEnd[lanes]
        laneSegment[lane] = laneSegment[lanes]
      }
    }
  }
}

/** Writes the block's text to the start of `text`. `origin` is the row that holds the text unrotated. */
export function unsort(rows: number, origin: number, text: Uint8Array): void {
  for (let byte = 0, row = 0; byte < 256; byte++) {
    firstRow[byte] = row
    row += byteTallies[byte] >> 8
  }
  walkSegments(rows, origin & SPACING_MASK)
  // A text that repeats itself exactly has a short chain, which this goes round several times.
  for (let end = rows, segment = origin >> SPACING_BITS; end > 0; segment = segmentBefore[segment]) {
    const length = Math.min(end, segmentEnd[segment] - segmentStart[segment])
    end -= length
    text.set(walked.subarray(segmentEnd[segment] - length, segmentEnd[segment]), end)
  }
}

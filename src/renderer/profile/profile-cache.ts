import pLimit from 'p-limit'
import { defineStore } from 'pinia'
import type { ColumnProfile } from '../../contract/view.ts'
import { recentAnswers } from '../connection/recent-answers.ts'

const MAX_CACHED = 1000
/** Leaves the engine room for the rows, which matter more. */
const LANES = ['profile-1', 'profile-2']

export const useProfileCache = defineStore('profiles', () => {
  const limit = pLimit(LANES.length)
  const freeLanes = [...LANES]

  /** Runs `work` when a lane is free. Once `overtaken`, it gives the lane up, and the next request there cancels it. */
  function inTurn(
    work: (lane: string) => Promise<ColumnProfile>,
    overtaken: AbortSignal,
  ): Promise<ColumnProfile> {
    return limit(() => {
      const lane = freeLanes.shift()!
      return new Promise<ColumnProfile>((resolve, reject) => {
        overtaken.throwIfAborted()
        overtaken.addEventListener('abort', reject)
        work(lane).then(resolve, reject)
      }).finally(() => freeLanes.push(lane))
    })
  }

  return { inTurn, ...recentAnswers<ColumnProfile>(MAX_CACHED) }
})

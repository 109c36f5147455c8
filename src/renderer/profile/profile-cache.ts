import pLimit from 'p-limit'
import { defineStore } from 'pinia'
import type { ColumnProfile } from '../../contract/view.ts'

const MAX_CACHED = 1000
/** Leaves the engine room for the rows, which matter more. */
const QUEUED_AT_ONCE = 2

export const useProfileCache = defineStore('profiles', () => {
  const profiles = new Map<string, ColumnProfile>()
  const inTurn = pLimit(QUEUED_AT_ONCE)

  const peek = (key: string): ColumnProfile | undefined => profiles.get(key)

  async function get(key: string, compute: () => Promise<ColumnProfile>): Promise<ColumnProfile> {
    const profile = peek(key) ?? (await compute())
    if (profiles.size >= MAX_CACHED) profiles.delete(profiles.keys().next().value!)
    profiles.set(key, profile)
    return profile
  }

  return { inTurn, peek, get }
})

import { mkdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { app, type Rectangle } from 'electron'
import type { Theme } from '../contract/desktop.ts'
import { replaceFile } from './replace-file.ts'

/** What main needs before there is a page. The page remembers its own layout. */
export interface Preferences {
  theme: Theme
  /** Last opened first. */
  recent: string[]
  bounds?: Rectangle
  maximized?: boolean
  saveFolder?: string
}

const DEFAULTS: Preferences = { theme: 'system', recent: [] }

const file = (): string => join(app.getPath('userData'), 'sluice.json')

let current: Preferences | undefined

export function preferences(): Preferences {
  try {
    current ??= { ...DEFAULTS, ...JSON.parse(readFileSync(file(), 'utf8')) }
  } catch {
    // Absent on the first run, and not worth refusing to start over.
  }
  return current ?? DEFAULTS
}

export function updatePreferences(change: Partial<Preferences>): void {
  current = { ...preferences(), ...change }
  try {
    mkdirSync(dirname(file()), { recursive: true })
    replaceFile(file(), JSON.stringify(current))
  } catch (error) {
    console.error(`The preferences were not saved: ${(error as Error).message}`)
  }
}

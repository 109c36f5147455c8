import { readFile, stat } from 'node:fs/promises'

export const RECIPE_FORMAT = 'sluice-recipe'
export const MAX_RECIPE_BYTES = 4_000_000

const OPENING = new RegExp(`^\\s*\\{\\s*"format"\\s*:\\s*"${RECIPE_FORMAT}"`)

/** By the mark in it, so that data stays data. One that an editor has broken is known by its start. */
export async function isMeantAsRecipe(path: string): Promise<boolean> {
  if (!/\.json$/i.test(path)) return false
  // Whatever is wrong with the file is told when it is opened as data.
  const stats = await stat(path).catch(() => null)
  if (!stats?.isFile() || stats.size > MAX_RECIPE_BYTES) return false
  const text = await readFile(path, 'utf8').catch(() => '')
  if (!text.includes(RECIPE_FORMAT)) return false
  try {
    return JSON.parse(text.trimStart()).format === RECIPE_FORMAT
  } catch {
    return OPENING.test(text)
  }
}

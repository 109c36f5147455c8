import { readFile, stat } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import { SluiceError, toFailure } from '../../contract/errors.ts'
import { plainCopy } from '../../contract/plain-copy.ts'
import type { OpenedRecipe, RecipeFile } from '../../contract/recipe-file.ts'
import { byteSize } from '../text/words.ts'
import { withAbsolutePaths, withPortablePaths } from './paths.ts'
import { MAX_RECIPE_BYTES, RECIPE_FORMAT } from './recognise.ts'
import { validRecipe } from './validate.ts'

const VERSION = 1
const LINE_WIDTH = 110

const tooLarge = (what: string): SluiceError =>
  new SluiceError('limit', `${what} is over the limit of ${byteSize(MAX_RECIPE_BYTES)} for a recipe.`)

async function readJson(path: string): Promise<Record<string, unknown> | null> {
  const stats = await stat(path)
  if (!stats.isFile()) throw new SluiceError('unsupported', `${path} is not a file.`)
  if (stats.size > MAX_RECIPE_BYTES) throw tooLarge(path)
  const bytes = await readFile(path)
  try {
    // The decoder takes off a byte-order mark.
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes))
  } catch (error) {
    throw new SluiceError('damaged', `${path} is not JSON in UTF-8: ${toFailure(error).message}.`)
  }
}

/** All but its format and version, unchecked. */
export async function readRecipeContent(path: string): Promise<Record<string, unknown>> {
  const { format, version, ...content } = (await readJson(path)) ?? {}
  if (format !== RECIPE_FORMAT)
    throw new SluiceError('unsupported', `${path} is not a recipe: it lacks "format": "${RECIPE_FORMAT}".`)
  if (typeof version === 'number' && version > VERSION) {
    throw new SluiceError(
      'unsupported',
      `${path} is a recipe of version ${version}, and this Sluice knows only version ${VERSION}.`,
      { advice: 'Open it with a newer Sluice.' },
    )
  }
  if (version !== VERSION) throw new SluiceError('damaged', `In ${path}: version must be ${VERSION}.`)
  return content
}

export async function readRecipe(given: string): Promise<OpenedRecipe> {
  const path = resolve(given)
  const content = await readRecipeContent(path)
  return { path, recipe: withAbsolutePaths(validRecipe(content, `In ${path}`), dirname(path)) }
}

/** JSON in which whatever fits on a line stays on one, so that a step is a line of a diff. */
function laidOut(value: unknown, indent = '', taken = 0): string {
  if (typeof value !== 'object' || !value) return JSON.stringify(value)
  const isList = Array.isArray(value)
  const items = Object.entries(value).map(([key, item]) => {
    const label = isList ? '' : `${JSON.stringify(key)}: `
    return label + laidOut(item, `${indent}  `, label.length)
  })
  const [open, close] = isList ? '[]' : '{}'
  const line = isList || items.length === 0 ? open + items.join(', ') + close : `{ ${items.join(', ')} }`
  const hasRows = isList && items.length > 1 && typeof value[0] === 'object' && indent.length <= 2
  if (indent && !hasRows && !line.includes('\n') && indent.length + taken + line.length < LINE_WIDTH)
    return line
  return `${open}\n${items.map((item) => `${indent}  ${item}`).join(',\n')}\n${indent}${close}`
}

/** Leaves out what says nothing, but only where the schema would do without it. */
function withoutBlanks(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const isBlank =
    (key === 'path' && value === '') ||
    (['read', 'steps', 'dashboard'].includes(key) &&
      'source' in this &&
      Object.keys(value ?? {}).length === 0)
  return isBlank ? undefined : value
}

/** `what` names the content, should it be too large. */
export function recipeFileText(content: object, what: string): string {
  const text = `${laidOut(plainCopy({ format: RECIPE_FORMAT, version: VERSION, ...content }))}\n`
  if (Buffer.byteLength(text) > MAX_RECIPE_BYTES) throw tooLarge(what)
  return text
}

/** The text of a recipe that is to lie at `path`. What could not be read back is refused. */
export function recipeText(recipe: RecipeFile, path: string): string {
  const valid = validRecipe(plainCopy(recipe), 'The recipe cannot be saved')
  const content = JSON.stringify(withPortablePaths(valid, dirname(path)), withoutBlanks)
  return recipeFileText(JSON.parse(content), 'The analysis')
}

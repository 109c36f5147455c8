import type * as z from 'zod'
import { SluiceError } from '../../contract/errors.ts'
import { LIMITS } from '../../contract/limits.ts'
import type { RecipeFile } from '../../contract/recipe-file.ts'
import { shortened } from '../text/words.ts'
import { recipeSchema } from './schema.ts'

const TYPES: Record<string, string> = {
  string: 'text, in quotes',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
}

const oneOf = (values: readonly unknown[]): string => `must be one of ${values.join(', ')}`

function faultWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is missing'
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${TYPES[issue.expected]}`
    case 'invalid_value':
      return oneOf(issue.values)
    case 'invalid_union':
      return Array.isArray(issue.options) ? oneOf(issue.options) : 'must be text, in quotes'
    case 'too_small':
      return issue.origin === 'array' ? 'cannot be empty' : `must be at least ${issue.minimum}`
    case 'too_big':
      return `must be at most ${issue.maximum}`
    case 'unrecognized_keys':
      return `has the unknown key “${shortened(issue.keys[0], 60)}”`
  }
}

/** Such as `step 3, by[0].column`. Steps count from 1, as they do in the window. */
function placeWords(path: PropertyKey[]): string {
  const pieces = path.map((key, index) => {
    if (key === 'steps' && index + 1 < path.length) return ''
    if (path[index - 1] === 'steps') return `, step ${Number(key) + 1}`
    if (typeof key === 'number') return `[${key}]`
    return `${path[index - 2] === 'steps' ? ', ' : '.'}${String(key)}`
  })
  return pieces.join('').replace(/^(\.|, )/, '') || 'the recipe'
}

function isTooDeep(value: unknown, levelsLeft: number = LIMITS.nesting): boolean {
  if (typeof value !== 'object' || !value) return false
  return levelsLeft === 0 || Object.values(value).some((inner) => isTooDeep(inner, levelsLeft - 1))
}

/** `about` starts the message of a failure. */
export function validated<Valid>(schema: z.ZodType<Valid>, value: unknown, about: string): Valid {
  if (isTooDeep(value))
    throw new SluiceError('limit', `${about}: it is nested over the limit of ${LIMITS.nesting} levels.`)
  const { data, error } = schema.safeParse(value, { error: faultWords })
  if (!error) return data
  // A misspelled key explains the missing one.
  const issue = error.issues.find(({ code }) => code === 'unrecognized_keys') ?? error.issues[0]
  const { path, message } = issue
  const asksToReplace =
    issue.code === 'unrecognized_keys' && path[0] === 'output' && issue.keys[0] === 'replace'
  const [, inner = '', fault] = /^(\.\S.*? (?=must be|is not a known))?(.*)$/s.exec(message)!
  throw new SluiceError('damaged', `${about}: ${placeWords(path)}${inner.trimEnd()} ${fault}.`, {
    advice: asksToReplace ? 'Only whoever runs a recipe can choose to replace a file.' : undefined,
  })
}

export const validRecipe = (value: unknown, about: string): RecipeFile =>
  validated(recipeSchema, value, about)

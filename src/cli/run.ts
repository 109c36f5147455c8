import { realpathSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { fromFailure, SluiceError, toFailure } from '../contract/errors.ts'
import { applicableSettings, choicesNamedBy, type Source } from '../contract/recipe.ts'
import {
  inputOf,
  type OpenedRecipe,
  type RecipeFile,
  type RecipeOutput,
  type RecipeReview,
  tableOn,
  withInput,
} from '../contract/recipe-file.ts'
import { readRecipe, readRecipeContent } from '../engine/recipes/file.ts'
import { isWithin } from '../engine/recipes/paths.ts'
import { type Consent, reviewRecipe } from '../engine/recipes/review.ts'
import { inputAt } from '../engine/recipes/tables.ts'
import { located } from '../engine/s3/locations.ts'
import { workspaceHome } from '../engine/workspace/home.ts'
import { Workspace } from '../engine/workspace/workspace.ts'
import { explanation } from './explain-recipe.ts'
import { type InputFlags, sourceOf } from './inputs.ts'
import { outputOf } from './output-options.ts'
import { readOptionsOf } from './read-options.ts'
import { print, say } from './terminal.ts'

interface RunFlags extends InputFlags {
  output?: string
  force?: boolean
  explain?: boolean
  once?: boolean
  local?: boolean
}

/** In place of the recipe's own. `--from` and `--to` alone choose other dates of its category. */
async function inputFor(recipe: RecipeFile, inputs: string[], flags: RunFlags): Promise<Source | undefined> {
  const own = inputOf(recipe)?.source
  const { store, category, from, to, member } = flags
  if (inputs.length > 0) {
    const source = await sourceOf(inputs, flags)
    const takesOwnMember = own?.member !== undefined && member === undefined
    return takesOwnMember ? { ...source, ...(await inputAt(recipe, source.path)) } : source
  }
  if ([store, category, from, to, member].every((flag) => flag === undefined)) return undefined
  if (own?.category) return sourceOf([], { store: own.path, category: own.category.name, ...flags })
  return sourceOf(own && store === undefined ? [own.path, ...(own.parts ?? [])] : [], flags)
}

/** The recipe's settings hold as far as the name's format has them. */
function outputAt(given: string, own?: RecipeOutput): RecipeOutput {
  if (!own) return outputOf({ output: given })
  const named = choicesNamedBy(given)
  const isOwn =
    named.length === 0 || named.some(({ format, codec }) => format === own.format && codec === own.codec)
  return {
    ...applicableSettings({ ...own, ...(!isOwn && named[0]) }),
    columns: own.columns,
    path: located(given),
  }
}

async function recipeFor(given: string, inputs: string[], flags: RunFlags): Promise<OpenedRecipe> {
  const { path, recipe } = await readRecipe(given)
  const read = readOptionsOf(flags)
  const input = await inputFor(recipe, inputs, flags)
  const isChanged = input || Object.keys(read).length > 0
  const changed = isChanged ? withInput(recipe, input, read) : recipe
  const applied = flags.cluster || flags.local ? tableOn(changed, flags.cluster) : changed
  const output = flags.output === undefined ? recipe.output : outputAt(flags.output, recipe.output)
  return { path, recipe: { ...applied, output } }
}

function review(opened: OpenedRecipe, consent: Consent, willRun: boolean): Promise<RecipeReview> {
  const workspace = new Workspace(workspaceHome())
  return reviewRecipe(workspace, opened, { ...consent, willRun }).finally(() => workspace.close())
}

/** Whoever types `--force` may not have read the recipe, which could name any file of theirs. */
function refuseFarReplacing({ path: recipePath }: OpenedRecipe, inTheWay: string[]): void {
  const folder = realpathSync(dirname(recipePath))
  const far = inTheWay.find((path) => !isWithin(folder, realpathSync(dirname(path))))
  if (!far) return
  throw new SluiceError('unsupported', `The recipe would replace ${far}, which is outside its folder.`, {
    advice: 'If that is meant, name the output with -o, and add --force.',
  })
}

/** What would be a slip in the arguments elsewhere is here a recipe that its input has outgrown. */
function asMisfit(error: unknown): unknown {
  const failure = toFailure(error)
  if (failure.kind !== 'usage' && !failure.step) return error
  return fromFailure({ ...failure, kind: 'changed' })
}

export async function runCommand(given: string, inputs: string[], flags: RunFlags): Promise<void> {
  if ('feed' in (await readRecipeContent(resolve(given)))) {
    if (flags.cluster) throw new SluiceError('usage', `${given} is a feed, and those run on this computer.`)
    return (await import('./run-feed.ts')).runFeedCommand(given, inputs, flags)
  }
  if (flags.once) throw new SluiceError('usage', `--once is for a collector, and ${given} is not a feed.`)
  const opened = await recipeFor(given, inputs, flags)
  const consent = { replace: flags.force, isNamed: flags.output !== undefined }
  const reviewed = await review(opened, consent, !flags.explain)
  if (flags.explain) print(explanation(opened.recipe, reviewed))
  if (reviewed.refusal) throw fromFailure(reviewed.refusal)
  if (flags.explain) return
  if (!opened.recipe.output)
    throw new SluiceError('usage', `${given} has no output.`, { advice: 'Name one with -o.' })
  const inTheWay = reviewed.writes.filter(({ exists }) => exists).map(({ path }) => path)
  if (!consent.isNamed) refuseFarReplacing(opened, inTheWay)
  await (await import('./run-aloud.ts')).runAloud(opened, consent, asMisfit, flags)
  if (inTheWay.length > 0) say(`This replaced ${inTheWay.join(', ')}.`)
}

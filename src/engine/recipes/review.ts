import { existsSync } from 'node:fs'
import { stat } from 'node:fs/promises'
import { isDeepStrictEqual } from 'node:util'
import { SluiceError, toFailure } from '../../contract/errors.ts'
import { isBucketUrl } from '../../contract/feeds/bucket.ts'
import {
  choicesNamedBy,
  isFolderOutput,
  mergeReadOptions,
  outputExtension,
  type Output,
  type Recipe,
} from '../../contract/recipe.ts'
import type { OpenedRecipe, RecipeOutput, RecipeReview, ReviewedTable } from '../../contract/recipe-file.ts'
import type { TableRef } from '../../contract/steps.ts'
import { plainOptions } from '../catalog/settings.ts'
import { codeTableFiles } from '../export/code-tables.ts'
import { checkDestination, filesBeside, pathBeside } from '../export/destination.ts'
import { checkSettings } from '../export/settings.ts'
import { tableKey } from '../export/steps-input.ts'
import { partsOf } from '../ingest/table.ts'
import { inheritedOptions } from '../workspace/reading.ts'
import { datasetId } from '../workspace/stored-dataset.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { filesUnder, tablesUnder } from './tables.ts'

/** How a recipe is run. None of it comes from its file. */
export interface Consent {
  replace?: boolean
  /** The user has named the output, so its name may be anything. */
  isNamed?: boolean
}

const missingFiles = ({ source }: TableRef): string[] =>
  source.query || (source.category && isBucketUrl(source.path))
    ? []
    : partsOf(source).flatMap(({ path }) => (existsSync(path) ? [] : path))

function readingFor(workspace: Workspace, table: TableRef): Omit<ReviewedTable, 'missing'> {
  const { source } = table
  const inherited = inheritedOptions(workspace, source)
  const read = plainOptions(mergeReadOptions(inherited ?? {}, table.read ?? {}))
  const present = inherited ?? workspace.find(datasetId(source))?.options
  const isReadOtherwise = present !== undefined && !isDeepStrictEqual(plainOptions(present), read)
  return { source, read, isReadOtherwise }
}

/** Its text is the author's to choose, so under another name it could be a script or a program's settings. */
export async function checkName(output: RecipeOutput & Pick<Output, 'inParts'>): Promise<void> {
  const { path, format, codec } = output
  const isFit = isFolderOutput(output)
    ? !existsSync(path) || (await stat(path)).isDirectory()
    : choicesNamedBy(path).some((named) => named.format === format && named.codec === codec)
  if (isFit) return
  const fault = isFolderOutput(output)
    ? 'is a file, and not a folder'
    : `does not end in ${outputExtension(format, codec)}`
  throw new SluiceError('unsupported', `The recipe’s output ${path} ${fault}.`, {
    advice: 'Give the output another name.',
  })
}

/** The recipe as a conversion. Fails if that could not start. */
export async function conversionOf(
  workspace: Workspace,
  { path, recipe }: OpenedRecipe,
  { replace, isNamed }: Consent,
): Promise<Recipe> {
  const [missing] = tablesUnder(recipe).flatMap(missingFiles)
  if (missing) {
    throw new SluiceError('not-found', `The recipe reads ${missing}, which is not there.`, {
      advice: 'Apply the recipe to other data, or change the path in it.',
    })
  }
  if (!recipe.output) throw new SluiceError('usage', 'The recipe has no output.', { advice: 'Choose one.' })
  const { columns, ...own } = recipe.output
  const output = { ...own, ...(recipe.source.cluster && { inParts: true }) }
  checkSettings(output)
  if (!isNamed) await checkName(output)
  const conversion: Recipe = {
    version: 1,
    sources: [{ path }, ...filesUnder(workspace, recipe)],
    read: {},
    steps: recipe.steps,
    columns: columns?.map((name) => ({ sourceName: name, name })),
    output: { ...output, replace },
  }
  await checkDestination(conversion)
  return conversion
}

/** For a recipe that has an output. */
export const withOutputAt = ({ path, recipe }: OpenedRecipe, outputPath: string): OpenedRecipe => ({
  path,
  recipe: { ...recipe, output: { ...recipe.output!, path: outputPath } },
})

const hostOf = (path: string): string | undefined => /^[\\/]{2}([^\\/]+)/.exec(path)?.[1].toLowerCase()

/** On Windows, asking about a path such as `\\host\share` signs in to that host. */
function namesOtherHost({ path, recipe }: OpenedRecipe): boolean {
  const files = tablesUnder(recipe, () => true).flatMap(({ source }) => partsOf(source))
  return [...files, recipe.output].some(
    (file) => ![undefined, hostOf(path)].includes(hostOf(file?.path ?? '')),
  )
}

/** Until the user has chosen to run it, a recipe that names another computer is reviewed without a look at any file. */
export async function reviewRecipe(
  workspace: Workspace,
  opened: OpenedRecipe,
  { willRun, ...consent }: Consent & { willRun?: boolean } = {},
): Promise<RecipeReview> {
  const { recipe } = opened
  const { output, steps } = recipe
  const mayLook = willRun || !namesOtherHost(opened)
  const tables = new Map(tablesUnder(recipe).map((table) => [tableKey(table), table]))
  const reads = [...tables.values()].map((table) => ({
    ...readingFor(workspace, table),
    missing: mayLook ? missingFiles(table) : [],
  }))
  if (!output) return { reads, writes: [] }
  const certain = new Set([output.path, ...codeTableFiles(steps).map((file) => pathBeside(output, file))])
  const writes = [output.path, ...filesBeside(steps).map((file) => pathBeside(output, file))]
    .map((path) => ({ path, exists: mayLook && existsSync(path) }))
    .filter(({ path, exists }) => exists || certain.has(path))
  if (!mayLook) return { reads, writes }
  const checking = conversionOf(workspace, opened, { ...consent, replace: true })
  return { reads, writes, refusal: await checking.then(() => undefined, toFailure) }
}

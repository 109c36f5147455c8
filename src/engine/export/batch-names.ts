import { dirname, join } from 'node:path'
import { outputStem } from '../../contract/output-names.ts'
import { isPartitioned, outputExtension, type OutputSettings, type Source } from '../../contract/recipe.ts'
import { distinctNames } from '../columns/names.ts'
import { sourceName } from '../ingest/table.ts'

/** Leaves room in a name of 255 bytes for a number, an extension and a listing's ending. */
const MAX_STEM_BYTES = 200

function containerOf({ path, member }: Source): string {
  return outputStem(member === undefined ? dirname(path) : path)
}

function fitted(stem: string): string {
  const start = Buffer.from(stem)
    .toString('utf8', 0, MAX_STEM_BYTES)
    .replace(/\uFFFD$/, '')
  // `a.csv.rejects.csv` is the listing of `a.csv`.
  return start.replace(/\.(?=(rejects|replaced)$)/i, '_')
}

/**
 * A path in `folder` for each source, no two alike on any drive. Sources of one name from different folders or
 * archives are told apart by those, and any that are still alike are numbered.
 */
export function outputPaths(sources: Source[], folder: string, settings: OutputSettings): string[] {
  const named = sources.map((source) => ({
    stem: outputStem(sourceName(source)).normalize(),
    container: containerOf(source).normalize(),
  }))
  const spread = new Set(
    [...Map.groupBy(named, ({ stem }) => stem.toLowerCase())]
      .filter(([, alike]) => alike.some(({ container }) => container !== alike[0].container))
      .map(([stem]) => stem),
  )
  const stems = named.map(({ stem, container }) =>
    spread.has(stem.toLowerCase()) ? `${container}_${stem}` : stem,
  )
  const extension = isPartitioned(settings) ? '' : outputExtension(settings.format, settings.codec)
  return distinctNames(stems.map(fitted)).map((stem) => join(folder, stem + extension))
}

import type { ConversionPlan } from '../../contract/conversion.ts'
import type { Caveat, Field } from '../../contract/data-type.ts'
import { SluiceError, toFailure } from '../../contract/errors.ts'
import { isTextFormat, type Output, type OutputSettings } from '../../contract/recipe.ts'
import type { TypedFormatName } from '../formats/typed-table.ts'
import type { StoredTable } from '../ingest/table.ts'
import { firstFew } from '../text/words.ts'
import { type ColumnPick, noSuchColumn, spreadStructs, type TypedPick } from './columns.ts'
import { fieldsOfTable } from './fields.ts'
import { parquetCaveats, rewritten, rewritingCaveats } from './parquet-caveats.ts'
import { keepsStoredPages, needsReshaping } from './routes.ts'
import { checkSettings } from './settings.ts'
import { textCaveats } from './text-caveats.ts'

const MAX_PARTS_NAMED = 3

const FOREIGN =
  'Its type, a variant, interval or geometry, is kept only in Parquet. It is written as text or JSON.'

export interface Plan extends Omit<ConversionPlan, 'fields'> {
  picks: TypedPick[]
}

function spreadingCaveats(picks: TypedPick[], spread: TypedPick[]): Caveat[] {
  const parts = Map.groupBy(spread, ({ place }) => place)
  return picks
    .filter(({ type }) => type.kind === 'struct')
    .map(({ name, place }) => {
      const names = parts.get(place)!.map((part) => part.name)
      const message = `It becomes ${firstFew(names, MAX_PARTS_NAMED)}. A missing value cannot be told from one whose fields are all missing.`
      return { column: name, level: 'changed', message }
    })
}

async function formatCaveats(table: StoredTable, picks: TypedPick[], output: Output): Promise<Caveat[]> {
  const fields: Field[] = picks.map(({ name, type }) => ({ name, type }))
  if (isTextFormat(output.format)) return textCaveats(fields, output)
  if (output.format === 'parquet')
    return keepsStoredPages(table, picks, output) ? [] : parquetCaveats(fields, output)
  const { TYPED_FORMATS } = await import('../formats/typed-table.ts')
  const writer = TYPED_FORMATS[output.format as TypedFormatName].writer!
  if (!needsReshaping(picks, output)) return writer.caveats(fields, output)
  return [...rewritingCaveats(fields), ...writer.caveats(fields.map(rewritten), output)]
}

function checkNames(picks: TypedPick[], { sort = [], partitionBy = [] }: OutputSettings): void {
  const names = new Set(picks.map(({ name }) => name))
  for (const list of [sort.map(({ column }) => column), partitionBy]) {
    const unknown = list.find((name) => !names.has(name))
    if (unknown !== undefined) throw noSuchColumn(`${unknown} in the output`)
    const repeated = list.find((name, index) => list.indexOf(name) < index)
    if (repeated !== undefined) throw new SluiceError('usage', `${repeated} is named twice.`)
  }
}

/** Which columns an output will have, and what it does to them. */
export async function planOutput(
  table: StoredTable,
  chosen: ColumnPick[],
  settings: OutputSettings,
): Promise<Plan> {
  const fields = fieldsOfTable(table)
  const whole = chosen.map((pick) => ({ ...pick, type: fields[pick.place].type }))
  const picks = settings.flat ? spreadStructs(whole) : whole
  const hasStructs = whole.some(({ type }) => type.kind === 'struct')
  try {
    checkSettings(settings)
    checkNames(picks, settings)
    const foreign = settings.format === 'parquet' ? [] : whole.filter(({ place }) => fields[place].isForeign)
    const caveats = [
      ...foreign.map(({ name }): Caveat => ({ column: name, level: 'changed', message: FOREIGN })),
      ...(settings.flat ? spreadingCaveats(whole, picks) : []),
      ...(await formatCaveats(table, picks, { path: '', ...settings })),
    ]
    return { picks, hasStructs, caveats }
  } catch (error) {
    return { picks, hasStructs, caveats: [], refusal: toFailure(error) }
  }
}

/** Steps pass every column through DuckDB, which the types of their result no longer show. */
export function stepCaveats(source: StoredTable, result: StoredTable, { format }: OutputSettings): Caveat[] {
  if (isTextFormat(format)) return []
  const kinds = new Map(fieldsOfTable(result).map(({ name, type }) => [name, type.kind]))
  return rewritingCaveats(fieldsOfTable(source).filter(({ name, type }) => kinds.get(name) === type.kind))
}

import { readFile, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { SluiceError } from '../../contract/errors.ts'
import type { SchemaComparison } from '../../contract/inspect.ts'
import { compareAvroSchemas } from '../formats/avro/compatibility.ts'
import { type AvroType, isAttributes, parseSchema } from '../formats/avro/schema.ts'
import { sourceName } from '../ingest/table.ts'
import { MAX_SCHEMA_BYTES, ownAvroSchema, parseAvroJson } from './avro-source.ts'
import { changesBetween, recordWithin } from './changes.ts'
import type { Profiled } from './dataset.ts'
import { tableSchema } from './dialects/avro.ts'
import { fittedFields } from './narrow.ts'

/** One side of a comparison. */
export interface Compared {
  json: unknown
  /** Its schema is made from its columns. */
  isTable?: boolean
  assumption?: string
}

export async function comparedFile(path: string): Promise<Compared> {
  const info = await stat(path)
  try {
    if (!info.isFile()) throw new Error('it is not a file')
    if (info.size > MAX_SCHEMA_BYTES) throw new Error(`it is over the limit of ${MAX_SCHEMA_BYTES >> 20} MB`)
    const text = new TextDecoder().decode(await readFile(path))
    const json = parseAvroJson(text)
    parseSchema(json)
    return { json }
  } catch (error) {
    const reason = error instanceof SyntaxError ? 'it is not JSON' : (error as Error).message
    throw new SluiceError('usage', `${basename(path)} cannot be read as an Avro schema: ${reason}.`, {
      advice: 'Choose an .avsc file. To compare with a file of data, open it as a dataset.',
    })
  }
}

export async function comparedTable(table: Profiled, requireFilled: boolean): Promise<Compared> {
  const name = sourceName(table.dataset.source)
  const own = await ownAvroSchema(table)
  if (own !== undefined)
    return { json: own, assumption: `${name} has its own Avro schema, with its defaults and aliases.` }
  const fields = requireFilled
    ? 'A column with no missing value is taken as required, with no default. Any other is optional, with the default null.'
    : 'Every column is taken as optional, with the default null, as Sluice writes Avro.'
  return {
    json: tableSchema(await fittedFields(table, requireFilled), 'row'),
    isTable: true,
    assumption: `${name} is a table, which has no defaults, aliases or record names. ${fields} Its records are named as the other schema's.`,
  }
}

/** Avro matches records by name, so a table's take those of the records in the same places. */
function nameAfter(json: unknown, model: AvroType | undefined, taken: Set<string>): void {
  if (Array.isArray(json)) return json.forEach((branch) => nameAfter(branch, model, taken))
  if (!isAttributes(json)) return
  if (json.type !== 'record') return nameAfter(json.items ?? json.values, model, taken)
  const record = model && recordWithin(model)
  const wanted = record?.name ?? (json.name as string)
  // The namespace plays no part in matching.
  json.name = taken.has(wanted) ? `again${taken.size}.${wanted}` : wanted
  taken.add(json.name as string)
  for (const { name, type } of json.fields as { name: string; type: unknown }[]) {
    const counterpart = record?.fields.find((field) => field.name === name || field.aliases.includes(name))
    nameAfter(type, counterpart?.type, taken)
  }
}

export function compareSchemas(older: Compared, newer: Compared): SchemaComparison {
  const [table, model] = older.isTable ? [older, newer] : [newer, older]
  if (table.isTable) nameAfter(table.json, parseSchema(model.json), new Set())
  return {
    changes: changesBetween(parseSchema(older.json), parseSchema(newer.json)),
    ...compareAvroSchemas(older.json, newer.json),
    assumptions: [...new Set([older, newer].flatMap(({ assumption }) => assumption ?? []))],
  }
}

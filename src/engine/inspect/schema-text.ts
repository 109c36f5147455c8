import type { Dialect, SchemaRequest, SchemaText } from '../../contract/inspect.ts'
import { ownAvroSchema } from './avro-source.ts'
import { type Profiled, tableName } from './dataset.ts'
import { avro } from './dialects/avro.ts'
import { clickhouse } from './dialects/clickhouse.ts'
import { jsonText, Remarks, type Speller } from './dialects/dialect.ts'
import { hive, orc } from './dialects/hive.ts'
import { jsonSchema } from './dialects/json-schema.ts'
import { postgresql } from './dialects/postgresql.ts'
import { fittedFields } from './narrow.ts'

const SPELLERS: Record<Dialect, Speller> = {
  avro,
  orc,
  'json-schema': jsonSchema,
  postgresql,
  clickhouse,
  hive,
}

export async function schemaText(
  table: Profiled,
  { dialect, narrow, name: given }: SchemaRequest,
): Promise<SchemaText> {
  const name = given?.trim() || tableName(table.dataset)
  const remarks = new Remarks()
  const own = dialect === 'avro' && !narrow && !given?.trim() ? await ownAvroSchema(table) : undefined
  if (own !== undefined)
    remarks.aboutTable('This is the schema that the file was read with, including its defaults and aliases.')
  const text =
    own === undefined ? SPELLERS[dialect](await fittedFields(table, narrow), name, remarks) : jsonText(own)
  return { name, text: `${text}\n`, caveats: remarks.caveats }
}

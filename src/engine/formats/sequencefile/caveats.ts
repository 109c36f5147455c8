import { allFields, type Caveat, type Field } from '../../../contract/data-type.ts'
import { type Arrangement, MISSING_TEXT, valuePlaces } from './arrangement.ts'
import { standardFor } from './writables.ts'

/** Of a column that is the key, or the whole value. */
function columnCaveats({ name, type }: Field): string[] {
  const standard = standardFor(type)
  if (standard === 'NullWritable') return []
  if (standard !== 'Text') return [`${standard} cannot be missing, so a missing value stops the conversion.`]
  const missing = `A missing value is written as ${MISSING_TEXT}, as Hive does.`
  if (type.kind === 'text') return [`${missing} Text that is itself ${MISSING_TEXT} stops the conversion.`]
  const form = allFields([{ name, type }]).length > 1 ? 'JSON text' : 'text'
  return [
    `Hadoop has no class for this type, so it is written as ${form}. Sluice reads the type back. ${missing}`,
  ]
}

export function caveatsOf(arrangement: Arrangement): Caveat[] {
  const { fields, key } = arrangement
  const values = valuePlaces(arrangement)
  const alone = fields.filter((_, place) => place === key || values.length === 1)
  const joined = `A record has one value, so ${values.length} columns are written together as JSON text. Sluice reads them back as columns.`
  const ofTable = [
    ...(key === null ? ["Each record's key is its row's number, from 1."] : []),
    ...(values.length > 1 ? [joined] : []),
  ]
  return [
    ...ofTable.map((message): Caveat => ({ level: 'changed', message })),
    ...alone.flatMap((field) =>
      columnCaveats(field).map((message): Caveat => ({ column: field.name, level: 'changed', message })),
    ),
  ]
}

import { allFields, type Caveat, childrenOf, type DataType, type Field } from '../../contract/data-type.ts'
import { SluiceError } from '../../contract/errors.ts'
import { type ParquetSettings, ROW_GROUP_STEP } from '../../contract/recipe.ts'
import { counted } from '../text/words.ts'
import { keyName } from './partition-names.ts'

function rewrittenType(type: DataType): DataType {
  switch (type.kind) {
    case 'list':
      return { ...type, item: rewrittenType(type.item) }
    case 'map':
      return { ...type, key: rewrittenType(type.key), value: rewrittenType(type.value) }
    case 'struct':
      return { ...type, fields: type.fields.map(rewritten) }
    case 'time':
    case 'timestamp':
      return { ...type, unit: type.unit === 'ms' ? 'us' : type.unit, ...('zone' in type && { zone: 'UTC' }) }
    default:
      return type
  }
}

/** A field after DuckDB has read it and written it as Parquet. */
export function rewritten({ name, type }: Field): Field {
  return { name, type: rewrittenType(type) }
}

export function rewritingCaveats(fields: Field[]): Caveat[] {
  return fields.flatMap((field) => {
    const messages = allFields([field]).flatMap(({ type }) => [
      'unit' in type &&
        type.unit === 'ms' &&
        'Times in milliseconds are stored in microseconds. They stay the same.',
      'zone' in type &&
        type.zone !== 'UTC' &&
        `The instants stay the same, but their zone becomes UTC, from ${type.zone}.`,
    ])
    return [...new Set(messages)].flatMap((message) =>
      message ? { column: field.name, level: 'changed' as const, message } : [],
    )
  })
}

function partitionCaveat({ name, type }: Field): Caveat {
  if (childrenOf(type).length > 0 || type.kind === 'binary') {
    throw new SluiceError(
      'usage',
      `${name} holds ${type.kind === 'binary' ? 'bytes' : 'nested values'}, which cannot name a folder.`,
      {
        advice: 'Partition by another column.',
      },
    )
  }
  const message =
    'It is kept in the folders’ names, and not in the files, so a reader that is not told its type guesses one.'
  const renaming = keyName(name) === name ? '' : ` Some, such as DuckDB, will call it ${keyName(name)}.`
  return { column: name, level: 'changed', message: message + renaming }
}

/** For Parquet that DuckDB writes. */
export function parquetCaveats(
  fields: Field[],
  { partitionBy = [], rowGroupRows = 0 }: ParquetSettings,
): Caveat[] {
  const inFiles = fields.filter(({ name }) => !partitionBy.includes(name))
  if (inFiles.length === 0)
    throw new SluiceError('usage', 'Partitioning by every column would leave none for the files.')
  const groupRows = Math.ceil(rowGroupRows / ROW_GROUP_STEP) * ROW_GROUP_STEP
  const rounding: Caveat = {
    level: 'changed',
    message: `Row groups get ${counted(groupRows, 'row')}, since the writer counts in steps of ${counted(ROW_GROUP_STEP, 'row')}.`,
  }
  return [
    ...(groupRows > rowGroupRows ? [rounding] : []),
    ...fields.filter(({ name }) => partitionBy.includes(name)).map(partitionCaveat),
    ...rewritingCaveats(inFiles),
  ]
}

import type { ColumnOptions, ReadOptions } from '../../contract/recipe.ts'
import { distinctNames } from '../columns/names.ts'
import { TEXT_FORMATS, type TextFormatName } from '../formats/table.ts'
import type { ColumnName } from '../formats/text-format.ts'

export interface NamedColumn extends ColumnName {
  options: ColumnOptions
}

/** A name can depend on which other columns there are, and options go by name. */
export function nameColumns(
  format: TextFormatName,
  keys: string[],
  options: ReadOptions['columns'] = {},
): Map<string, NamedColumn> {
  const columns = TEXT_FORMATS[format].names(keys)
  const names = distinctNames(columns.map(({ name }) => name))
  return new Map(
    keys.map((key, index) => {
      const name = names[index]
      return [
        key,
        {
          name,
          optional: columns[index].optional,
          options: Object.hasOwn(options, name) ? options[name] : {},
        },
      ]
    }),
  )
}

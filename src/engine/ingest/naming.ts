import type { ColumnOptions, ReadOptions } from '../../contract/recipe.ts'
import { distinctNames } from '../columns/names.ts'
import type { Level } from '../columns/nesting.ts'
import { TEXT_FORMATS, type TextFormatName } from '../formats/table.ts'
import type { ColumnName, Leaf } from '../formats/text-format.ts'

/** A field of a struct is named by the way to it, as in `user.name`. */
export interface NamedColumn extends ColumnName, Pick<Leaf, 'whyJson'> {
  options: ColumnOptions
  /** For a leaf, with names that are distinct among the fields of each struct. */
  path?: Level[]
}

type Options = NonNullable<ReadOptions['columns']>

function optionsFor(options: Options, name: string): ColumnOptions {
  return Object.hasOwn(options, name) ? options[name] : {}
}

/** Puts the leaves in the order of a schema, where the fields of a struct follow each other. */
function nameLeaves(leaves: Map<string, Leaf>, options: Options): Map<string, NamedColumn> {
  const named = new Map<string, NamedColumn>()
  function name(entries: [string, Leaf][], above: Level[], outer: string[], isLeftOut: boolean): void {
    const depth = above.length
    const groups = [
      ...Map.groupBy(entries, ([key, leaf]) => (leaf.standsAlone ? key : leaf.path[depth].id)).values(),
    ]
    const levels = groups.map(([[, { path }]]) => path[depth])
    const names = distinctNames(levels.map((level) => level.name ?? ''))
    for (const [index, group] of groups.entries()) {
      const isNamed = levels[index].name !== undefined
      const path = [...above, isNamed ? { ...levels[index], name: names[index] } : levels[index]]
      const parts = isNamed ? [...outer, names[index]] : outer
      const chosen = optionsFor(options, parts.join('.'))
      const [[key, { whyJson, optional = false, path: whole }]] = group
      if (whole.length > path.length) {
        name(group, path, parts, isLeftOut || Boolean(chosen.leaveOut))
        continue
      }
      const forced = { ...(isLeftOut && { leaveOut: true }), ...(whyJson && { readAs: 'text' as const }) }
      named.set(key, { name: parts.join('.'), optional, whyJson, path, options: { ...chosen, ...forced } })
    }
  }
  name([...leaves], [], [], false)
  return named
}

/** A name can depend on which other columns there are, and options go by name. */
export function nameColumns(
  format: TextFormatName,
  keys: string[],
  repeated: Set<string>,
  { columns: options = {}, nested }: Pick<ReadOptions, 'columns' | 'nested'>,
): Map<string, NamedColumn> {
  const columns = TEXT_FORMATS[format].arrange(keys, repeated, nested)
  if (columns instanceof Map) return nameLeaves(columns, options)
  const names = distinctNames(columns.map(({ name }) => name))
  return new Map(
    keys.map((key, index) => [
      key,
      { ...columns[index], name: names[index], options: optionsFor(options, names[index]) },
    ]),
  )
}

export const LEVEL_BREAK = '\n'

/** The ids of a column's levels, or the parts that make it a list, as one text. */
export function levelsOf({ path, lists = [] }: NamedColumn): string {
  return (path ? path.map(({ id }) => id) : lists).join(LEVEL_BREAK)
}

import { suggestChart } from '../../contract/chart-choice.ts'
import type { ChartSpec } from '../../contract/charts.ts'
import type { Column } from '../../contract/columns.ts'
import { SETTINGS } from './settings.ts'

/** What each column does in a chart, by name, in the order that suggests that chart. */
export function rolesIn({ x, y, measure, color, facet }: Partial<ChartSpec> = {}): Map<string, string[]> {
  const places = {
    'X axis': x?.column,
    'Y axis': y?.column,
    Measure: measure?.column,
    Colour: color,
    Facets: facet,
  }
  const roles = new Map<string, string[]>()
  for (const [role, name] of Object.entries(places))
    if (name !== undefined) roles.set(name, [...(roles.get(name) ?? []), role])
  return roles
}

const settingsOf = (spec: ChartSpec): string =>
  JSON.stringify(Object.entries(spec).sort(([a], [b]) => a.localeCompare(b)))

/** In the first free place that suits it. */
function withColumn(spec: ChartSpec, column: Column, isAmount: boolean): ChartSpec {
  const { name } = column
  const has = SETTINGS[spec.kind]
  if (!spec.y && has.y?.(column) && (spec.x || isAmount)) return { ...spec, y: { column: name } }
  if (!spec.x && has.x(column)) return { ...spec, x: { column: name } }
  if (has.measure && spec.measure?.column === undefined && isAmount)
    return { ...spec, measure: { of: 'mean', ...spec.measure, label: undefined, column: name } }
  if (has.color && spec.color === undefined) return { ...spec, color: name }
  return spec.facet === undefined ? { ...spec, facet: name } : spec
}

function withoutColumn(spec: ChartSpec, { name }: Column): ChartSpec | undefined {
  if (spec.x?.column === name || spec.y?.column === name) return undefined
  return {
    ...spec,
    measure: spec.measure?.column === name ? undefined : spec.measure,
    color: spec.color === name ? undefined : spec.color,
    facet: spec.facet === name ? undefined : spec.facet,
  }
}

/**
 * The chart once `column` is picked or let go, where `picked` are the columns of `spec`. A suggested chart gives way
 * to a new suggestion, while one that the user has changed keeps its settings for as long as it has its axes.
 * It is `spec` itself if the column finds no place.
 */
export function toggled(
  spec: ChartSpec | undefined,
  picked: Column[],
  column: Column,
  distinct: Record<string, number>,
): ChartSpec | undefined {
  const others = picked.filter(({ name }) => name !== column.name)
  const isAdded = others.length === picked.length
  const all = isAdded ? [...picked, column] : others
  if (all.length === 0) return undefined
  const suggested = suggestChart(all, distinct)
  if (!spec || picked.length === 0) return suggested
  const isSuggested = settingsOf(spec) === settingsOf(suggestChart(picked, distinct))
  if (isSuggested && rolesIn(suggested).size === all.length) return suggested
  if (!isAdded) return withoutColumn(spec, column) ?? suggested
  return withColumn(spec, column, suggestChart([column], distinct).kind === 'histogram')
}

import { isAdditive } from '../../contract/chart-choice.ts'
import { BOX_FIGURES, type ChartData, type ChartSpec } from '../../contract/charts.ts'

/** Puts bars and boxes of categories in falling order. Other stays last. */
export function byValue(spec: ChartSpec, data: ChartData): ChartData {
  const { x, marks } = data
  const order = spec.order ?? (x?.kind === 'categories' ? 'value' : 'label')
  const isMovable =
    x?.kind === 'categories' || (x?.kind === 'ordered' && x.slots.every(({ range }) => !range))
  if (!x || !isMovable || order !== 'value' || (spec.kind !== 'bar' && spec.kind !== 'box')) return data

  const figure = spec.kind === 'box' ? BOX_FIGURES.indexOf('Median') : 0
  const sizes = x.slots.map(() => ({ sum: 0, weight: 0 }))
  for (const { x: slot, figures, rows } of marks) {
    if (figures[figure] === null) continue
    // Across colours and facets, what does not add up is averaged over the rows.
    const adds = spec.kind === 'bar' && isAdditive(spec)
    sizes[slot].sum += Number(figures[figure] ?? rows) * (adds ? 1 : rows)
    sizes[slot].weight = adds ? 1 : sizes[slot].weight + rows
  }
  const sizeOf = (slot: number): number =>
    x.slots[slot].value === undefined
      ? -Infinity
      : sizes[slot].weight
        ? sizes[slot].sum / sizes[slot].weight
        : -Number.MAX_VALUE
  const places = [...x.slots.keys()].sort((one, other) => sizeOf(other) - sizeOf(one))
  return {
    ...data,
    x: { kind: 'categories', slots: places.map((slot) => x.slots[slot]) },
    marks: marks
      .map((mark) => ({ ...mark, x: places.indexOf(mark.x) }))
      .sort((one, other) => one.facet - other.facet || one.color - other.color || one.x - other.x),
  }
}

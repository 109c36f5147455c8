/** All items, in an order of which every start is spread evenly: the first, the last, the middle, the quarters… */
export function* spread<Item>(items: Item[]): Generator<Item> {
  const last = items.length - 1
  if (last >= 0) yield items[0]
  if (last >= 1) yield items[last]
  const gaps = [[0, last]]
  for (const [from, to] of gaps) {
    if (to - from < 2) continue
    const middle = (from + to) >> 1
    yield items[middle]
    gaps.push([from, middle], [middle, to])
  }
}

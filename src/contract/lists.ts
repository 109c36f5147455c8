export const sumOf = <Item>(items: Item[], part: (item: Item) => number): number =>
  items.reduce((sum, item) => sum + part(item), 0)

/** With `item` last, in place of any that has its path. */
export const withLatest = <Item extends { path: string }>(items: Item[], item: Item): Item[] => [
  ...items.filter(({ path }) => path !== item.path),
  item,
]

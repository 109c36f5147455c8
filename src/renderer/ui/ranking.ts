/**
 * The items that have every word of the query: first those whose name starts with it, then those that have the words
 * in their name, then those that need their `more` for it. Otherwise they keep their order.
 */
export function bestMatches<Item extends { name: string }>(
  items: Item[],
  query: string,
  more: (item: Item) => string,
): Item[] {
  const wanted = query.trim().toLowerCase()
  const words = wanted.split(/\s+/)
  const hasAll = (text: string): boolean => words.every((word) => text.includes(word))
  const ranks: Item[][] = [[], [], []]
  for (const item of items) {
    const name = item.name.toLowerCase()
    if (name.startsWith(wanted)) ranks[0].push(item)
    else if (hasAll(name)) ranks[1].push(item)
    else if (hasAll(`${name} ${more(item).toLowerCase()}`)) ranks[2].push(item)
  }
  return ranks.flat()
}

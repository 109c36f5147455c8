/** Gives each item with its result, in order, while the work for up to `ahead` later ones is under way. */
export async function* inOrder<Item, Result>(
  items: Item[],
  ahead: number,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<[Item, Result]> {
  const underWay: Promise<Result>[] = []
  for (const [index, item] of items.entries()) {
    for (const next of items.slice(index + underWay.length, index + ahead + 1)) {
      underWay.push(work(next))
      // Its failure is met when its turn comes.
      underWay.at(-1)!.catch(() => {})
    }
    yield [item, await underWay.shift()!]
  }
}

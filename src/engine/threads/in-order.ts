/** Gives each item with its result, in order, while the work for up to `ahead` later ones is under way. */
export async function* inOrder<Item, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  ahead: number,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<[Item, Result]> {
  const underWay: Promise<[Item, Result]>[] = []
  try {
    for await (const item of items) {
      underWay.push(work(item).then((result) => [item, result]))
      // Its failure is met when its turn comes.
      underWay.at(-1)!.catch(() => {})
      if (underWay.length > ahead) yield underWay.shift()!
    }
    while (underWay.length > 0) yield underWay.shift()!
  } finally {
    // The caller may be about to clear the files that this work writes.
    await Promise.allSettled(underWay)
  }
}

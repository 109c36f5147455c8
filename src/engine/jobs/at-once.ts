/** Works on several items at a time. The first failure stops the rest, and is thrown once they have all ended. */
export async function atOnce<Item>(
  items: Iterable<Item>,
  count: number,
  signal: AbortSignal | undefined,
  work: (item: Item, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const failed = new AbortController()
  const stop = AbortSignal.any([signal ?? [], failed.signal].flat())
  const queue = Iterator.from(items)
  async function workOn(): Promise<void> {
    for (let next = queue.next(); !next.done && !stop.aborted; next = queue.next())
      await work(next.value, stop)
  }
  await Promise.all(Array.from({ length: count }, () => workOn().catch((error) => failed.abort(error))))
  stop.throwIfAborted()
}

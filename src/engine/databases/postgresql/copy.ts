import type pg from 'pg'
import { type Rows, RowWriter } from '../rows/rows.ts'

/** A signature, flags, and the length of an extension that no version has. */
const HEADER_BYTES = 19
const TRAILER_BYTES = 2

/** Each row of a COPY is a message of its own, so whole rows are gathered without a look inside them. */
export async function* copyOut(client: pg.Client, query: string): AsyncGenerator<Rows> {
  const socket = client.connection.stream
  let [filling, handedOver] = [new RowWriter(), new RowWriter()]
  let [isFirst, isDone] = [true, false]
  let failure: Error | undefined
  let wake = (): void => {}
  const ignore = (): void => {}

  client.query({
    // Unlike a plain query, a parsed one cannot be several statements.
    submit(connection: pg.Connection) {
      connection.parse({ name: '', text: `COPY (${query}) TO STDOUT (FORMAT binary)`, types: [] }, true)
      connection.bind({}, true)
      connection.execute({}, true)
      connection.sync()
    },
    handleCopyData({ chunk }: { chunk: Buffer }) {
      const row = isFirst ? chunk.subarray(HEADER_BYTES) : chunk
      isFirst = false
      if (row.length <= TRAILER_BYTES) return
      filling.append(row)
      filling.count++
      if (!filling.isFull) return
      socket.pause()
      wake()
    },
    handleCommandComplete: ignore,
    handleError(error: Error) {
      failure = error
      wake()
    },
    handleReadyForQuery() {
      isDone = true
      wake()
    },
  } as pg.Submittable)

  try {
    do {
      socket.resume()
      if (!filling.isFull && !isDone && !failure) await new Promise<void>((resolve) => (wake = resolve))
      if (failure) throw failure
      ;[filling, handedOver] = [handedOver, filling]
      yield handedOver.take()
    } while (!isDone || filling.count > 0)
  } finally {
    if (isDone) socket.resume()
    else socket.destroy()
  }
}

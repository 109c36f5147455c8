import type pg from 'pg'
import { ROW_HEAD_BYTES, type Rows, RowWriter } from '../rows/rows.ts'

/** A signature, flags, and the length of an extension that no version has. */
const HEADER_BYTES = 19
/** A message's type and length. */
const MESSAGE_HEAD_BYTES = 5
const COPY_DATA = 0x64

/**
 * Takes a socket's data. Each row is a message of its own, so runs of rows are passed on as they lie, where the
 * driver would make objects for each.
 */
function messageSorter(
  onRows: (rows: Rows) => void,
  onOther: (message: Buffer) => void,
): (chunk: Buffer) => void {
  let rest: Buffer[] = []
  let lacking = 0
  let header = HEADER_BYTES
  return (chunk) => {
    rest.push(chunk)
    if ((lacking -= chunk.length) > 0) return
    const data = Buffer.concat(rest)
    let at = 0
    let start = 0
    let count = 0
    while (at + MESSAGE_HEAD_BYTES <= data.length) {
      const end = at + 1 + data.readInt32BE(at + 1)
      if ((lacking = end - data.length) > 0) break
      // The trailer is a row's head with no cells.
      if (data[at] === COPY_DATA && end - at > header + ROW_HEAD_BYTES) {
        start += header
        header = 0
        count++
      } else {
        onRows({ bytes: data.subarray(start, at), count })
        if (data[at] !== COPY_DATA) onOther(data.subarray(at, end))
        start = end
        count = 0
      }
      at = end
    }
    onRows({ bytes: data.subarray(start, at), count })
    rest = [data.subarray(at)]
  }
}

export async function* copyOut(client: pg.Client, query: string): AsyncGenerator<Rows> {
  const socket = client.connection.stream
  let [filling, handedOver] = [new RowWriter(), new RowWriter()]
  let isDone = false
  let failure: Error | undefined
  let wake = (): void => {}
  const ignore = (): void => {}

  const [parse] = socket.listeners('data') as ((chunk: Buffer) => void)[]
  const sort = messageSorter(({ bytes, count }) => {
    filling.append(bytes)
    filling.count += count
    if (!filling.isFull) return
    socket.pause()
    wake()
  }, parse)
  socket.on('data', sort).off('data', parse)

  client.query({
    // Unlike a plain query, a parsed one cannot be several statements.
    submit(connection: pg.Connection) {
      connection.parse({ name: '', text: `COPY (${query}) TO STDOUT (FORMAT binary)`, types: [] }, true)
      connection.bind({}, true)
      connection.execute({}, true)
      connection.sync()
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
    if (isDone) socket.on('data', parse).off('data', sort).resume()
    else socket.destroy()
  }
}

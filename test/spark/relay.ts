import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { onTestFinished } from 'vitest'

/** Listens on loopback until the test ends, and gives the port. */
export async function listening(server) {
  const sockets = new Set()
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const cut = () => (server.close(), sockets.forEach((socket) => socket.destroy()))
  onTestFinished(() => void cut())
  return { port: server.address().port, cut }
}

/** The cluster behind a connection that can be cut. `replace` puts a text for another as long in the server's answers. */
export async function throughRelay(cluster, replace?) {
  const url = new URL(cluster.url)
  const far = Number(url.port)
  const { port, cut } = await listening(
    createServer((near) => {
      const server = connect(far, '127.0.0.1').on('error', () => {})
      near.on('close', () => server.destroy()).pipe(server)
      server.on('close', () => near.destroy())
      server.on('data', (bytes) =>
        near.write(replace ? Buffer.from(bytes.toString('latin1').replace(...replace), 'latin1') : bytes),
      )
    }),
  )
  url.port = port
  return { cluster: { ...cluster, url: url.href }, cut }
}

/** Holds as many cores for ten minutes, with a mark by which its job is found. */
export const sleeping = (mark, tasks = 1) =>
  `SELECT '${mark}', reflect('java.lang.Thread', 'sleep', 600000 + id) FROM range(0, ${tasks}, 1, ${tasks})`

export async function jobOf(spark, mark) {
  return (await spark.jobs()).find(({ description }) => description?.includes(mark))
}

export const SOON = { timeout: 90_000, interval: 300 }

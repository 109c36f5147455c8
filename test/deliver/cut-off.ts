import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { serverSecret } from '../../src/contract/feeds/server.ts'

/** A way to a test server that passes on so many of the client's messages, and is then gone, as a killed client is. */
export async function cutOffAfter(messages, { server, port, password }) {
  const sockets = new Set()
  let left = messages
  const relay = createServer((client) => {
    if (left <= 0) return client.destroy()
    const upstream = connect(port, '127.0.0.1').on('error', () => {})
    sockets.add(client)
    upstream.pipe(client)
    client.on('error', () => {}).on('close', () => upstream.unpipe(client).resume().end())
    client.on('data', (bytes) => {
      upstream.write(bytes)
      if (--left <= 0) for (const socket of sockets) socket.destroy()
    })
  }).listen(0, '127.0.0.1')
  await once(relay, 'listening')
  const relayed = { url: server.url.replace(`:${port}/`, `:${relay.address().port}/`) }
  return {
    server: relayed,
    secrets: { [serverSecret(relayed).name]: password },
    wasCut: () => left <= 0,
    [Symbol.dispose]: () => relay.close(),
  }
}

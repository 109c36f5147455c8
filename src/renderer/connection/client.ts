import type { BirpcReturn } from 'birpc'
import type { Api, Events } from '../../contract/api.ts'
import { CHANNELS, type DesktopBridge } from '../../contract/desktop.ts'
import { type Failure, fromFailure } from '../../contract/errors.ts'
import { plainCopy } from '../../contract/plain-copy.ts'
import { connectRpc } from '../../contract/rpc.ts'

export const { desktop } = window as unknown as { desktop: DesktopBridge }

export interface EngineListener extends Events {
  /** At the start, and again after each restart. */
  connected(): void
  stopped(failure: Failure): void
}

let connection = Promise.withResolvers<BirpcReturn<Api, Events>>()
let current: BirpcReturn<Api, Events> | undefined

/** Vue's proxies cannot be sent over a port. */
const plain = (value: unknown): unknown => (typeof value === 'object' ? plainCopy(value) : value)

/** The engine. Calls made while it is restarting wait for it. */
export const api = new Proxy({} as Api, {
  get:
    (_target, method: keyof Api) =>
    async (...args: unknown[]) => {
      const sent = args.map(plain)
      return Reflect.apply((await connection.promise)[method], undefined, sent)
    },
})

export function connectEngine(listener: EngineListener): void {
  window.addEventListener('message', ({ data, ports: [port] }) => {
    if (data !== CHANNELS.enginePort) return
    current = connectRpc<Api, Events>(listener, {
      post: (message) => port.postMessage(message),
      on: (receive) => (port.onmessage = (event) => receive(event.data)),
    })
    connection.resolve(current)
    listener.connected()
  })

  desktop.on('engineStopped', (cause) => {
    const failure: Failure = {
      kind: 'crashed',
      message: `The query process stopped: ${cause}.`,
      advice: 'Sluice starts it again. Your datasets are safe, but running jobs have ended.',
    }
    if (current) connection = Promise.withResolvers()
    current?.$close(fromFailure(failure))
    current = undefined
    listener.stopped(failure)
  })

  void desktop.call('ready')
}

import type { MessagePortMain } from 'electron'
import type { Channel } from '../contract/rpc.ts'

export const channelOf = (port: MessagePortMain): Channel => ({
  post: (message) => port.postMessage(message),
  on: (receive) => port.on('message', (event) => receive(event.data)).start(),
})

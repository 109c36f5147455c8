import { type BirpcReturn, createBirpc } from 'birpc'
import { type Failure, fromFailure, toFailure } from './errors.ts'

/** A message port, of either Electron's kind or the browser's. */
export interface Channel {
  post(message: unknown): void
  on(receive: (message: unknown) => void): void
}

/** birpc puts a rejection in `e`. Cloning an error would drop its failure, so the failure travels instead. */
type Message = { e?: unknown }

/** Offers `local` to the other end of a channel, and gives that end's functions. Calls may take any time. */
export function connectRpc<Remote extends object, Local extends object>(
  local: Local,
  channel: Channel,
): BirpcReturn<Remote, Local> {
  return createBirpc<Remote, Local>(local, {
    ...channel,
    bind: 'functions',
    timeout: -1,
    serialize: (message: Message) => (message.e ? { ...message, e: toFailure(message.e) } : message),
    deserialize: (message: Message) =>
      message.e ? { ...message, e: fromFailure(message.e as Failure) } : message,
  })
}

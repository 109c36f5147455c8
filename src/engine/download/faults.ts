import { type IncomingMessage, STATUS_CODES } from 'node:http'
import { SluiceError } from '../../contract/errors.ts'

const PASSING_STATUSES = new Set([408, 425, 429, 500, 502, 503, 504])
const NO_CONNECTION: Record<string, string> = {
  ECONNREFUSED: 'it refused the connection',
  ENOTFOUND: 'no host has that name',
  EAI_AGAIN: 'its name could not be looked up',
  EHOSTUNREACH: 'there is no route to it',
  ENETUNREACH: 'there is no network',
}

/** Another try may go better. */
export class PassingFault extends SluiceError {}

/** No connection was made, which says more of the host than of the file. */
export class Unreachable extends PassingFault {
  readonly host: string

  constructor(host: string, why: string) {
    super('not-found', `${host} cannot be reached: ${why}.`, { advice: 'Check the address and the network.' })
    this.host = host
  }
}

/** The server says that it has no such file. */
export class Missing extends SluiceError {}

export const isPassing = ({ statusCode }: IncomingMessage): boolean => PASSING_STATUSES.has(statusCode!)

export function statusFault(response: IncomingMessage, { host }: URL): SluiceError {
  const status = response.statusCode!
  // The server's own words for the status could be any text.
  const message = `${host} answered ${status} ${STATUS_CODES[status] ?? ''}`.trim() + '.'
  if (isPassing(response)) return new PassingFault('not-found', message, { advice: 'Run it again later.' })
  if (status === 404 || status === 410) return new Missing('not-found', message, { advice: 'Check the URL.' })
  const advice = status === 401 || status === 403 ? 'Sluice downloads only what needs no login.' : undefined
  return new SluiceError('unsupported', message, { advice })
}

/** Words what a socket or the HTTP parser has thrown. */
export function connectionFault(error: unknown, { host }: URL): SluiceError {
  if (error instanceof SluiceError) return error
  const { code = '', message } = error as NodeJS.ErrnoException
  if (Object.hasOwn(NO_CONNECTION, code)) return new Unreachable(host, NO_CONNECTION[code])
  if (/CERT|UNABLE_TO_|INVALID_CA/.test(code))
    return new SluiceError(
      'usage',
      `The certificate of ${host} is not trusted: ${message.split(/[;:]/)[0]}.`,
      {
        advice: "If a private authority signed it, give that authority's certificate (caFile in a recipe).",
      },
    )
  if (code === 'EPROTO' || /^(ERR_SSL|HPE)_/.test(code))
    return new SluiceError('unsupported', `The answer of ${host} cannot be read (${code}).`, {
      advice: 'Check the port, and whether it takes https or http.',
    })
  return new PassingFault('damaged', `The connection to ${host} was dropped.`, {
    advice: 'Run it again later.',
  })
}

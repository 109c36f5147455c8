import { SluiceError } from '../../contract/errors.ts'
import { type Bucket, objectUrl, placeOf } from '../../contract/feeds/bucket.ts'

interface SdkError extends Error {
  code?: string
  /** Of a file on this computer. */
  path?: string
  Region?: string
  $metadata?: { httpStatusCode?: number }
  $response?: { statusCode?: number; headers?: Record<string, string> }
}

const NETWORK_CAUSES: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was cut',
  EPIPE: 'the connection was cut',
  ENOTFOUND: 'its name is not known',
  EAI_AGAIN: 'its name could not be looked up',
  EHOSTUNREACH: 'there is no route to it',
  ENETUNREACH: 'there is no route to it',
  ETIMEDOUT: 'it did not answer in time',
  TimeoutError: 'it did not answer in time',
}

export const changedObject = (url: string): SluiceError =>
  new SluiceError('changed', `${url} changed while it was read.`, { advice: 'Open it again.' })

/** Says what went wrong with a request, in terms of what the user can change. */
export function worded(cause: unknown, bucket: Bucket, action: string, key: string): unknown {
  if (cause instanceof SluiceError || !(cause instanceof Error)) return cause
  const error: SdkError = cause
  const { name, code = '', message, $response } = error
  const service = bucket.endpoint ?? 'Amazon S3'
  const url = objectUrl(bucket, key)
  const status = error.$metadata?.httpStatusCode ?? $response?.statusCode
  const region = error.Region ?? $response?.headers?.['x-amz-bucket-region']
  const fail = (kind: SluiceError['failure']['kind'], text: string, advice?: string): SluiceError =>
    new SluiceError(kind, text, { advice })

  if (name === 'AbortError') return fail('cancelled', 'Cancelled.')
  if (error.path) return error
  const network = NETWORK_CAUSES[code] ?? NETWORK_CAUSES[name]
  if (network)
    return fail(
      'not-found',
      `${service} cannot be reached: ${network}.`,
      'Check the address and the network.',
    )
  if (/CERT|SIGNATURE|ISSUER/.test(code))
    return fail(
      'unsupported',
      `The certificate of ${service} is not trusted: ${message}.`,
      'For an authority of your own, name its certificate in NODE_EXTRA_CA_CERTS.',
    )
  if (/^(EPROTO|ERR_SSL)/.test(code))
    return fail('unsupported', `${service} does not speak TLS.`, 'Check the endpoint’s port.')
  if (name === 'NoSuchBucket')
    return fail(
      'not-found',
      `There is no bucket “${placeOf(bucket).name}” at ${service}.`,
      'Check its name and the endpoint.',
    )
  if (name === 'RequestTimeTooSkewed')
    return fail(
      'unsupported',
      `This computer’s clock is too far from that of ${service}.`,
      'Set the clock right and try again.',
    )
  if (name === 'InvalidAccessKeyId')
    return fail(
      'unsupported',
      `${service} does not know the access key ID.`,
      'Check the key and the endpoint.',
    )
  if (name === 'SignatureDoesNotMatch')
    return fail(
      'unsupported',
      `${service} refused the secret access key.`,
      'Check that it belongs to the access key ID.',
    )
  if (name === 'ExpiredToken' || name === 'InvalidToken')
    return fail('unsupported', `${service} no longer accepts the session token.`, 'Renew the profile’s keys.')
  if (status === 301 || (status === 400 && region && region !== bucket.region))
    return fail(
      'unsupported',
      `The bucket “${placeOf(bucket).name}” is in ${region ? `the region ${region}` : 'another region'}.`,
      'Give that as its region.',
    )
  if (status === 401 || status === 403)
    return fail(
      'unsupported',
      `Access is denied: ${service} does not let ${bucket.credentials.from === 'none' ? 'the public' : 'this key'} ${action} ${url}.`,
      bucket.credentials.from === 'none'
        ? 'Give an access key or a profile.'
        : 'Check the key and its permissions.',
    )
  if (name === 'NoSuchKey' || name === 'NotFound') return fail('not-found', `${url} is not there.`)
  if (status === 412) return fail('exists', `${url} already exists.`)
  if (status === 416) return changedObject(url)
  if (status === undefined) return fail('internal', `Could not ${action} ${url}: ${message}`)
  return /Deserialization|^Unknown/.test(message) || !error.$metadata
    ? fail(
        'unsupported',
        `${service} gave an answer that is not S3’s (HTTP ${status}).`,
        'Check the endpoint.',
      )
    : fail('unsupported', `${service} could not ${action} ${url}: ${message} (${name}, HTTP ${status})`)
}
